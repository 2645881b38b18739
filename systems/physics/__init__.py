"""Mass, forces, floating and contacts. It knows fluids and terrain only through `protocols.py`.

Start at `plugin.py`, which lists the systems in order: `probes.py` gives the fluids their hulls,
`buoyancy.py` turns their sums into forces, `body.py` into velocities, and `solver.py` moves the rigid bodies,
through `kernels/`.
"""
