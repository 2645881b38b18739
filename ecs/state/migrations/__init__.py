"""Fits a state that an earlier version of a game saved to the game as it is today.

Start at `migration.py`. It compares the two versions' initial states, those of tick 0, after `pairing` has
found which entities are the same in both. `structure` does the like for the nodes that are spawned later. All
of it works on snapshots as they are stored, through `encoded`, so no old code is needed.
"""
