"""The title screen and its pages: the games, seats, saves and joining a host.

Start with `screen.py`, then `home.py`.
"""
