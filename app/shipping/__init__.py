"""Makes a standalone folder of one game. `shipped.py` is what then runs in it."""
