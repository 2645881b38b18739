"""The files being edited: their text, their history and their safety. Start with workspace.py."""
