"""What several screens draw alike: buttons and rows (`controls.py`), badges, and text with key caps in it."""
