"""Plans drawn as SVG. Start at `plan.py`.

`painter` walks the `document` as a browser does, with `cascade` and `conditions` for the styles, `paints` for the
colours, `shapes` for the outlines and `viewports` for the transforms. It gives `marks`. Of those, `storeys` keeps one
storey, `symbols` drops what only looks like a wall, and `plan` finds the floor between the rest.
"""
