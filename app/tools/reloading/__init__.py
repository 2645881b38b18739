"""`play --reload`: applies each saved edit to the running match. Start with loop.py.

versions.py notices edits and loads them, and state.py moves the match's state into the new version.
"""
