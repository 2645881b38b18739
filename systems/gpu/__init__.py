"""The one OpenGL context that simulation and drawing share. Start at `context.py`."""
