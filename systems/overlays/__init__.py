"""Overlays, which show the simulation as it runs.

Start at `overlays.py`, which switches between them. `catalog.py` lists them, and each extends `overlay.py`.
"""
