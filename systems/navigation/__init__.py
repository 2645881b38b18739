"""Finding and following paths.

Start at `agent.py`, which asks `planner.py` for routes. That searches a `chart.py` of the static bodies and
the `soundings.py` of the water, with the kernels of `search.py` and `clearance.py`. `grid.py` is the same
search over an author's own cells, and `curve.py` and `path.py` are routes that an author draws.
"""
