"""Nodes, the tree that holds them, signals and systems.

Start at `node.py` and `tree.py`; `lifecycle.py` has the order of the callbacks. A node's attributes are its
author's, so the engine's other folders read a node through the functions of `internal.py`. They reach a
tree's parts through `tree.index` (`index.py`) and `tree.deferred` (`deferred.py`).
"""
