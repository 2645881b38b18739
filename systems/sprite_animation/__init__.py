"""Sprites that play frames. They need both render and animation, so they sit above the two."""
