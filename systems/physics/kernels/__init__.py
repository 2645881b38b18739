"""The arithmetic of rigid bodies, as compiled kernels. `../solver.py` calls them in order.

Nothing here outlives a tick except the records `Memory` and `Manifold`, which are saved.
"""
