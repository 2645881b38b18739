"""Turns the engine's kernels into machine code, once. Start with library.py.

compiler.py is the only user of numba. key.py says when the code is stale, and cache.py keeps it on disk.
"""
