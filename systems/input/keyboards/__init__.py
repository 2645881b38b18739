"""Keys by position, which pyglet does not report, and the layout in use: one module for each system."""
