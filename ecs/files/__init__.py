"""Scene files: TOML that lays out a tree of nodes, as docs/reference/scene-files.md describes.

Start at `packed.py`. Loading goes from `text` to `document` (checked data) to `builder` (nodes), with
`values` for each property. Saving goes from `saver` through `writer`. `atomic` and `outputs` write any file
safely.
"""
