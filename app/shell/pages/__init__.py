"""The base of every menu page (`page.py`), and the pages that both the title screen and a match open."""
