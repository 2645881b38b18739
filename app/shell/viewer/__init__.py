"""Watching replays (`viewer.py`, the place to start) and choosing among them (`browser.py`)."""
