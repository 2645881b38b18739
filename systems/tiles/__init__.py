"""Tiled's maps as levels. It joins render and physics, which know nothing of it.

`documents.py` and `tiled.py` read the files. `tile_map.py` draws a layer, and gives it the colliders of
`collision.py`. `level.py` makes the nodes of a whole map.
"""
