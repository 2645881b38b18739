"""One playing of a game: live, as a guest, from its replay, or again up to its crash. Start with match.py.

replays.py starts and continues matches. host.py and guest.py are the two ends of a turn-based one.
"""
