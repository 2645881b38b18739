"""Overlays of the water, forces and timings. They only read."""
