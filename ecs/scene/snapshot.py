"""A tree's state as data. `ecs/state` makes and restores it, as the tree's `Serialiser`."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

COSMETIC_WRITES, LINKS = "shown", "links"
UNHASHED = COSMETIC_WRITES, LINKS
"""The entries that are left out of the hash: see cosmetic_writes.py, and links.py in ecs/state."""


@dataclass(frozen=True)
class Snapshot:
    """JSON data, and the arrays to which it refers by number. Treat both as read-only."""

    document: dict[str, Any]
    arrays: list[NDArray[Any]]
    types: dict[str, type] = field(default_factory=dict, repr=False, compare=False)
    # Only an upgraded snapshot has these: see ecs/state/migrations.
    shared: dict[int, Any] = field(default_factory=dict, repr=False, compare=False)
    grafts: Mapping[int, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def tick(self) -> int:
        return int(self.document["tick"])

    def hash(self) -> str:
        state = {key: value for key, value in self.document.items() if key not in UNHASHED}
        digest = hashlib.sha256(json.dumps(state, sort_keys=True, separators=(",", ":")).encode())
        for array in self.arrays[: self.document.get(LINKS, {}).get("hashed_arrays")]:
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array).data)  # `tobytes` would hold up other threads
        return digest.hexdigest()[:16]
