"""Drawing. The nodes are plain data; only the modules under `gl` load graphics.

Start at `gl/renderer.py` and `gl/draw_pass.py`, which make one frame with the loops in `kernels`. Nodes with
shaders of their own, and fluids, join through `protocols.py`.
"""
