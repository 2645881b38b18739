"""The window and its timing: full screen, the pace of frames, ticks and automatic quality.

Start with `game_window.py`.
"""
