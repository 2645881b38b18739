"""Godot's controls: labels, buttons, sliders and containers, as docs/making/ui.md describes.

Start at `control.py`, the base class and its layout. `gui.py` routes a tree's input to its controls, and is
what other folders ask about focus and hover. `action_control.py` is the one way from a control to the
simulation.
"""
