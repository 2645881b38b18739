"""Actions per seat, and the devices, bots and replays that feed them.

Start at `actions.py`, the plugin that the simulation reads. A key passes through `devices.py`, then
`seating.py`, which looks it up in `bindings.py` and makes it one of the events of `events.py`.
"""
