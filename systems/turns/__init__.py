"""The kit for turn-based games: pure rules, a referee that applies them, and a table that shows them.

Start with rules.py. The referee runs in one tree (plugin.py), and presenter.py feeds the table in another.
"""
