"""Everything that needs no Blender: plain values in, plain values and files out."""
