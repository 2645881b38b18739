"""Everything cosmetic in Icewave.

Every mode instances riverside.toml, calls `Riverside.use_river`, and hands `Riverside.pose` a `Stance` for
each rider each frame. The real-time modes add look.toml, whose `MatchView` does that from the simulation.
Only it, the `Hud` and the `Announcer` read the `Ride`.
"""
