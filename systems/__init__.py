"""One folder per capability, in the layers of docs/engine/architecture.md.

Those that run in the tick join a tree as plugins; `app/projects/scene_tree.py` lists the built-in ones.
"""
