"""A tour as a result, a picture and an export."""
