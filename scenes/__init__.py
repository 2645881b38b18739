"""The games that ship with Tidewright. Each uses only the public API and its own folder.

A game starts at its `__init__.py`, which makes its `tw.Game`. Read `sandbox` first, as it is the simplest;
then `duel` for real time, or `campus` for turns.
"""
