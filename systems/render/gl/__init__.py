"""The parts of drawing that need OpenGL. Importing them opens the context, so do it only for a frame.

Start at renderer.py.
"""

from tidewright.systems.gpu.context import gpu

gpu()  # Arcade must learn whether there is a display before the modules here import it
