"""Many runs of any commands, on this machine or on a cluster, with a table and a gallery of them."""
