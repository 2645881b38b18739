"""Liquid that pours, in a side view. Start at node.py; `solver/` simulates it, and plugin.py joins it up."""
