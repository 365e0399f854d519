"""From a world's rules to a graph of regions."""
