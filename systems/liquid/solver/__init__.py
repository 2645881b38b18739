"""Particles on a staggered grid, which docs/engine/liquid.md explains. tank.py runs the passes in order."""
