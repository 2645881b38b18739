"""Names what differs between two snapshots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from tidewright.ecs.scene.snapshot import UNHASHED, Snapshot
from tidewright.systems.replay.format import printable

Names = tuple[str, str]
RECORDED = ("recorded", "simulated")
MOST_SHOWN = 6
_MISSING = "nothing"


def describe_differences(first: Snapshot, second: Snapshot, names: Names = RECORDED) -> str:
    """The first few, a line each, such as "Ship.team of entity 12 (recorded 0, simulated 1)"; or ""."""
    before, after = dict(_facts(first)), dict(_facts(second))
    found = [
        printable(f"{place}{difference}", 400)
        for place in {**before, **after}
        if (difference := _compare(before.get(place, _MISSING), after.get(place, _MISSING), names))
    ]
    more = [f"{len(found) - MOST_SHOWN} more"] if len(found) > MOST_SHOWN else []
    return "\n  and ".join(found[:MOST_SHOWN] + more)


def _facts(snapshot: Snapshot) -> Iterator[tuple[str, Any]]:
    document = snapshot.document

    def plain(data: Any) -> Any:
        """With arrays in place of their numbers, and without the numbers of shared values."""
        match data:
            case ["array", int(index)]:
                return snapshot.arrays[index]
            case ["new", int(), body]:
                return plain(body)
            case ["dict", *pairs]:
                return {str(key): plain(value) for key, value in pairs}
            case ["object", str(name), int(version), dict(fields)]:
                return {"type": [name, version], **plain(fields)}
            case list():
                return [plain(item) for item in data]
            case dict():
                return {key: plain(value) for key, value in data.items()}
        return data

    paths = {0: ""}
    for node in document["nodes"]:
        paths[node["entity"]] = f"{paths[node['parent']]}/{node['name']}"

    def owner(entity: int) -> str:
        return f"entity {entity}" + (f" ({paths[entity]})" if entity in paths else "")

    for group in document["components"]:
        for entity, fields in group["rows"]:
            for name, value in fields.items():
                yield f"{group['type'][0]}.{name} of {owner(entity)}", plain(value)
    for node in document["nodes"]:
        for name, value in node.get("fields", {}).items():
            yield f"{name} of {owner(node['entity'])}", plain(value)
    for table in document["tables"]:
        entities = plain(table["entities"]).tolist()
        for name, data in table["columns"].items():
            values = [data[1][i] for i in plain(data[2])] if data[0] == "texts" else plain(data).tolist()
            for entity, value in zip(entities, values, strict=True):
                yield f"{table['type'][0]}.{name} of {owner(entity)}", value
    for resource in document["resources"]:
        for name, value in resource["fields"].items():
            yield f"{resource['type'][0]}.{name}", plain(value)
    # Last come the things that mostly differ as a consequence, such as the water.
    for node in document["nodes"]:
        for name in sorted(node.keys() - {"fields"}):
            yield f"the {name} of {owner(node['entity'])}", plain(node[name])
    for section in ("tables", "components", "resources"):
        for group in document[section]:
            yield f"the version of {group['type'][0]}", group["type"][1]
    for key in sorted(document.keys() - {"nodes", "tables", "components", "resources", *UNHASHED}):
        yield f"the tree's {key}", plain(document[key])


def _compare(expected: Any, found: Any, names: Names) -> str:
    if isinstance(expected, np.ndarray) and isinstance(found, np.ndarray):
        if (expected.shape, expected.dtype) != (found.shape, found.dtype):
            return _both(f"{expected.dtype}{expected.shape}", f"{found.dtype}{found.shape}", names)
        bits = f"u{expected.dtype.itemsize}"  # so that NaN equals itself, and -0 differs from 0
        unlike = np.atleast_1d(expected.view(bits) != found.view(bits))
        if not unlike.any():
            return ""
        first = int(np.argmax(unlike))
        index = list(map(int, np.unravel_index(first, unlike.shape)))
        return f"{index}{_both(expected.flat[first], found.flat[first], names)}"
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in {**expected, **found}:
            if inner := _compare(expected.get(key, _MISSING), found.get(key, _MISSING), names):
                return f", {key}{inner}"
        orders = list(expected), list(found)
        return "" if orders[0] == orders[1] else f", in order{_both(*orders, names)}"
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return next(filter(None, (_compare(*pair, names) for pair in zip(expected, found, strict=True))), "")
    return "" if repr(expected) == repr(found) else _both(expected, found, names)


def _both(expected: object, found: object, names: Names) -> str:
    return f" ({names[0]} {expected!s:.80}, {names[1]} {found!s:.80})"
