"""Water as a height field: the solver, its node, its wakes and its look.

Start at `node.py`. `plugin.py` registers it with physics and render, which see it through `adapter.py` and
`painter.py`. The equations are in `solver/`, which needs no tree.
"""
