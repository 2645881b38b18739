"""Mass, forces, floating and contacts. It knows fluids and terrain only through `protocols.py`.

Start at `plugin.py`, which lists the systems in order: `probes.py` samples the fluids, `buoyancy.py` turns
that into forces, `body.py` into velocities, and `solver.py` moves the rigid bodies, through `kernels/`.
"""
