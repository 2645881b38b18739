"""Sculpting, filling and running water while it is edited."""
