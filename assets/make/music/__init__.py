"""The music. `pieces.py` has the notes, which `score.py` plays on `instruments.py`."""
