"""Entities, components, the order of a tick, and maths. The only folder that imports esper.

Start at `world.py`, which authors use, then `component.py` and `tables.py`. The engine's other folders go
further through `world.store` (`store.py`). `guard.py` decides who may write, and `registry.py` names the
types that can be saved.
"""
