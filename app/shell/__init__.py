"""Everything round a match: the main loop, menus, settings and the replay viewer.

Start with `loop.py`, which shows one `Screen` at a time. Screens do not import each other: each asks for
one of `routes.py`, and `router.py` makes what it leads to. Pages are the menus that a screen stacks over
itself.
"""
