"""Turns the engine's kernels into machine code, once. Start with library.py.

compiler.py runs the children, in which machine_code.py makes the code. linker.py loads it, and calls.py
calls it. key.py says when it is stale, and cache.py keeps it on disk.
"""
