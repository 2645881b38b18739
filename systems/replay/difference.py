"""Names the first thing that differs between two snapshots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from tidewright.ecs.snapshot import Snapshot

_MISSING = "nothing"


def first_difference(recorded: Snapshot, simulated: Snapshot) -> str:
    """Such as "Ship.team of entity 12 (recorded 0, simulated 1)", or "" if nothing differs."""
    expected, found = dict(_facts(recorded)), dict(_facts(simulated))
    for place in {**expected, **found}:
        if difference := _compare(expected.get(place, _MISSING), found.get(place, _MISSING)):
            return f"{place}{difference}"
    return ""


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
            case ["object", str(), int(), dict(fields)]:
                return plain(fields)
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

    for resource in document["resources"]:
        for name, value in resource["fields"].items():
            yield f"{resource['type'][0]}.{name}", plain(value)
    for group in document["components"]:
        for entity, fields in group["rows"]:
            for name, value in fields.items():
                yield f"{group['type'][0]}.{name} of {owner(entity)}", plain(value)
    for node in document["nodes"]:
        for name, value in {**node.get("fields", {}), **node}.items():
            if name != "fields":
                yield f"{name} of {owner(node['entity'])}", plain(value)
    for table in document["tables"]:
        entities = plain(table["entities"]).tolist()
        for name, data in table["columns"].items():
            values = [data[1][i] for i in plain(data[2])] if data[0] == "texts" else plain(data).tolist()
            for entity, value in zip(entities, values, strict=True):
                yield f"{table['type'][0]}.{name} of {owner(entity)}", value
    for key in sorted(document.keys() - {"nodes", "tables", "components", "resources"}):
        yield f"the tree's {key}", plain(document[key])


def _compare(expected: Any, found: Any) -> str:
    if isinstance(expected, np.ndarray) and isinstance(found, np.ndarray) and expected.shape == found.shape:
        if expected.tobytes() == found.tobytes():
            return ""
        index = np.unravel_index(np.argmax(expected != found), expected.shape)
        return f"{list(map(int, index))} (recorded {expected[index]}, simulated {found[index]})"
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in {**expected, **found}:
            if inner := _compare(expected.get(key, _MISSING), found.get(key, _MISSING)):
                return f", {key}{inner}"
        return ""
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return next(filter(None, map(_compare, expected, found)), "")
    if repr(expected) == repr(found) and not isinstance(expected, np.ndarray):
        return ""
    return f" (recorded {str(expected)[:80]}, simulated {str(found)[:80]})"
