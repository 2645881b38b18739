"""Timers, tweens and keyed animation, all driven by the tick.

Start at `clock.py`, whose `Clocked` node the rest extend. `values.py` finds and blends what they animate.
"""
