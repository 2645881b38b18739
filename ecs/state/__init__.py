"""Snapshots of a tree, and restoring them: the one serialiser behind saves, replays and the hash.

Start at `snapshot.py` and `restore.py`; `codec.py` turns values into data, and `schedule.py` has the systems
that come and go. `migrations/` fits an old snapshot to a game that has changed.
"""

from tidewright.ecs.scene.tree import Serialiser, Tree
from tidewright.ecs.state import restore, snapshot

Tree.serialiser = Serialiser(snapshot.take_snapshot, restore.restore)
