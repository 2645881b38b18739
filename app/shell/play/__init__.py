"""The screens on which people play, and their menus.

Start with `base.py`; `live.py` runs a match on this computer, `tutorial.py` adds a card of instructions
to one, and `guest.py` shows one that another computer runs.
"""
