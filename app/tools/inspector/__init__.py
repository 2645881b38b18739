"""The inspector that F1 opens, as docs/making/inspector.md describes.

Start at `inspector.py`, which joins the panels: `outline`, `property_list` and `timings`. `fields` says what
is listed for a selection, from the property descriptions of `ecs/scene/properties.py`.
"""
