"""Playing a scene inside the editor, and scrubbing through the run. Start with controls.py."""
