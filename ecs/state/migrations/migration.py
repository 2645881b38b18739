"""A three-way merge of a saved state with the old and the new initial state of its game.

What the new one has gained is put into the state as it begins, what it has lost is taken out, and all else
stays as it was saved, the entities' numbers too.
"""

from __future__ import annotations

import itertools
import posixpath
from collections.abc import Mapping
from typing import Any

import numpy as np

from tidewright.ecs.scene.snapshot import LINKS, Snapshot
from tidewright.ecs.state.migrations.encoded import EncodedState, Record, rewritten, tagged
from tidewright.ecs.state.migrations.pairing import pair_entities
from tidewright.ecs.state.migrations.structure import Structure, origin_of
from tidewright.ecs.state.snapshot import Graft

_VALUES = ("fields", "connections", "state")


class Migration:
    """`numbers` gives the number in `state` of each entity of `old`, if they are not the same."""

    def __init__(
        self,
        types: Mapping[str, type],
        state: Snapshot,
        old: Snapshot,
        new: Snapshot,
        numbers: Mapping[int, int] | None = None,
    ) -> None:
        self._state, self._old, self._new = (EncodedState(one, types) for one in (state, old, new))
        self._old_numbers = {one: numbers.get(one, -one) if numbers else one for one in (0, *self._old.kinds)}
        self._pairs = pair_entities(self._old, self._new)
        self._unused = itertools.count(state.document["next_entity"])
        self._gained = {entity: next(self._unused) for entity in self._new.kinds if entity not in self._pairs}
        self.numbers = {new: self._old_numbers[old] for new, old in self._pairs.items() if old} | self._gained
        """For each entity of `new`, its number in the migrated state."""
        self.gained: list[str] = []
        self.lost: list[str] = []
        self._nodes = {entity: dict(record) for entity, record in self._state.nodes.items()}
        self._kinds = {entity: set(kinds) for entity, kinds in self._state.kinds.items()}
        self._arrays = [*state.arrays, *new.arrays]
        self._grafts: dict[int, Graft] = {}

    def run(self, structures: Mapping[str, tuple[Structure, Structure]]) -> Snapshot:
        """`structures` has each one that changed, by its origin: as it was, and as it is."""
        self._compare_structures(structures)
        self._compare_nodes()
        nodes = self._in_tree_order()
        gone = self._state.nodes.keys() - {record["entity"] for record in nodes}
        self._kinds = {entity: kinds for entity, kinds in self._kinds.items() if entity not in gone}
        before = self._state.document
        document = before | {"nodes": nodes, **self._components(), "next_entity": next(self._unused)}
        document["doomed"] = [entity for entity in before["doomed"] if entity in self._kinds]
        document["scene"] = before["scene"] if before["scene"] in self._kinds else None
        document["entities"] = ["array", len(self._arrays)]
        self._arrays.append(np.array(sorted(self._kinds), np.int64))
        for record in nodes:
            record |= {key: self._pruned(record[key]) for key in ("fields", "connections") if key in record}
        document["calls"] = self._pruned(before["calls"])
        if systems := before.get(LINKS, {}).get("systems"):
            document[LINKS] = before[LINKS] | {"systems": self._pruned(systems)}
        values = [*self._state.values(), *map(self._from_new, self._new.values())]
        shared = {one[1]: self._pruned(one) for value in values for one in tagged(value) if one[0] == "new"}
        return Snapshot(document, self._arrays, shared=shared, grafts=self._grafts)

    # Nodes.

    def _compare_structures(self, structures: Mapping[str, tuple[Structure, Structure]]) -> None:
        state, initial = self._state, set(self._old_numbers.values())
        spawned = {entity: origin_of(one) for entity, one in state.nodes.items() if entity not in initial}
        at = {path: entity for entity, path in state.paths.items()}
        for entity, origin in spawned.items():
            if origin is None or origin not in structures:
                continue
            old, new = structures[origin]
            added: dict[str, list[str]] = {}
            for path, kinds in old.items():
                name = posixpath.normpath(f"{origin.partition(' ')[2]}/{path}")
                part = at.get(posixpath.normpath(f"{state.paths[entity]}/{path}"))
                held = {self._new.name_today(kind) or kind for kind in kinds}
                if part is not None and path not in new:
                    self._nodes.pop(part, None)
                    self.lost.append(name)
                elif part is not None:
                    added[path] = sorted(set(new[path]) - held)
                    self._kinds[part] -= held - set(new[path])
                    self._report_components(name, set(new[path]), held)
            paths = [path for path in new if path not in old]
            self.gained += [f"{origin.partition(' ')[2]}/{path}" for path in paths]
            if paths or any(added.values()):
                self._grafts[entity] = Graft(origin, paths, added)

    def _compare_nodes(self) -> None:
        old, new = self._old, self._new
        for entity in sorted(old.nodes.keys() - self._pairs.values()):
            self._nodes.pop(self._old_numbers[entity], None)
            self.lost.append(old.paths[entity])
        for entity, record in new.nodes.items():
            parent = self.numbers.get(record["parent"], 0)
            if entity in self._gained and parent in self._nodes:
                values = {key: self._from_new(record[key]) for key in _VALUES if key in record}
                number = self._gained[entity]
                self._nodes[number] = record | values | {"entity": number, "parent": parent}
                self._kinds[number] = set()
                self.gained.append(new.paths[entity])
            elif entity in self._pairs and (saved := self._nodes.get(self.numbers[entity])):
                self._merge_node(saved, old.nodes[self._pairs[entity]], record, parent)
        self._kinds |= {number: set() for entity, number in self._gained.items() if entity not in new.nodes}

    def _merge_node(self, saved: Record, old: Record, new: Record, parent: int) -> None:
        if saved["name"] == old["name"]:
            saved["name"] = new["name"]
        saved["parent"] = parent
        if self._old.type_of(old) != self._new.type_of(new):
            saved["type"] = new["type"]
            if ("state" in old) != ("state" in new):
                saved.pop("state", None)
                saved |= {"state": self._from_new(new["state"])} if "state" in new else {}
        saved["fields"] = self._merged_record(saved, old, new)
        had, has = set(old.get("groups", ())), set(new.get("groups", ()))
        saved["groups"] = sorted(set(saved.get("groups", ())) - (had - has) | (has - had))
        ours, before = saved.get("connections", {}), self._from_old(old.get("connections", {}))
        after = self._from_new(new.get("connections", {}))
        saved["connections"] = {}
        for signal in {*ours, *after}:
            sides = (side.get(signal, ["tuple"])[1:] for side in (ours, before, after))
            saved["connections"][signal] = ["tuple", *_merged_connections(*sides)]

    def _in_tree_order(self) -> list[Record]:
        """Without what was beneath a lost node. A gained node follows the sibling that it follows today."""
        children: dict[int, list[Record]] = {}
        gained = set(self._gained.values())
        for record in self._nodes.values():
            if record["entity"] not in gained:
                children.setdefault(record["parent"], []).append(record)
        places: dict[int, int] = {}
        for entity in self._new.nodes:
            if (record := self._nodes.get(self.numbers[entity], {})) and record["parent"]:
                siblings = children.setdefault(record["parent"], [])
                if entity in self._gained:
                    siblings.insert(places.get(record["parent"], 0), record)
                places[record["parent"]] = [one["entity"] for one in siblings].index(record["entity"]) + 1
        ordered, stack, initial = [], list(children[0]), set(self.numbers.values())
        while stack:
            ordered.append(record := stack.pop())
            siblings, names = children.get(record["entity"], []), set()
            for child in sorted(siblings, key=lambda one: one["entity"] not in initial):
                while child["name"] in names:  # a node that was spawned gives way
                    child["name"] += "_"
                names.add(child["name"])
            stack += reversed(siblings)
        return ordered

    # Components and resources.

    def _components(self) -> dict[str, list[Record]]:
        state, old, new = self._state, self._old, self._new
        gained: dict[str, dict[int, int]] = {}
        for entity, number in self.numbers.items():
            if number in self._kinds:
                had = old.kinds.get(self._pairs.get(entity, 0), set())
                self._kinds[number] -= had - new.kinds[entity]
                for kind in new.kinds[entity] - had - self._kinds[number]:
                    gained.setdefault(kind, {})[entity] = number
                if entity in self._pairs:
                    self._report_components(new.paths.get(entity, "an entity"), new.kinds[entity], had)
        retired = {kind for kinds in old.kinds.values() for kind in kinds if not old.name_today(kind)}
        for kinds in self._kinds.values():
            kinds -= retired
        tables = []
        for record in state.document["tables"]:
            kind = state.type_of(record)
            if numbers := {entity: entity for entity, kinds in self._kinds.items() if kind in kinds}:
                tables.append(state.table_rows(record, numbers, self._arrays))
        for record in new.document["tables"]:
            if numbers := gained.get(new.type_of(record), {}):
                tables.append(new.table_rows(record, numbers, self._arrays))
        for kind, numbers in gained.items():
            for number in numbers.values():
                self._kinds[number].add(kind)
        return {"tables": tables, **self._plain_components(gained)}

    def _plain_components(self, gained: Mapping[str, Mapping[int, int]]) -> dict[str, list[Record]]:
        saved, old = dict(self._state.fields()), dict(self._old.fields())
        for (entity, kind), record in self._new.fields():
            place, before = (self.numbers.get(entity, 0), kind), old.get((self._pairs.get(entity, -1), kind))
            if entity in gained.get(kind, ()) or not (entity or before or place in saved):
                saved[place] = record | {"fields": self._from_new(record["fields"])}
            elif before and place in saved:
                saved[place] = saved[place] | {"fields": self._merged_record(saved[place], before, record)}
        components, resources = [], []
        for (entity, kind), record in saved.items():
            fields = self._pruned(record["fields"])
            if kind in self._kinds.get(entity, ()):
                components.append({"type": record["type"], "rows": [[entity, fields]]})
            elif not entity and (self._old.name_today(kind) or (0, kind) not in old):
                resources.append(record | {"fields": fields})
        return {"components": components, "resources": resources}

    # Values.

    def _merged_record(self, saved: Record, old: Record, new: Record) -> Any:
        if saved["type"][1] != new["type"][1]:
            return saved.get("fields", {})  # `_migrate` is to see them as they were
        before, after = self._from_old(old.get("fields", {})), self._from_new(new.get("fields", {}))
        return self._merged(saved.get("fields", {}), before, after)

    def _merged(self, saved: Any, old: Any, new: Any) -> Any:
        """The saved value with the fields that it has gained, however deep. The others are renumbered."""
        match saved, old, new:
            case dict(), dict(), dict():
                both = saved.keys() & old.keys() & new.keys()
                kept = {name: one for name, one in saved.items() if name in new or self._types_exist(one)}
                gained = {name: one for name, one in new.items() if name not in old}
                merged = {name: self._merged(saved[name], old[name], new[name]) for name in both}
                return gained | kept | merged
            case _ if _unnumbered(saved) == _unnumbered(old) and _nodes_in(old) != _nodes_in(new):
                return new  # such as a list of the scene's boats
            case ["new", number, ours], ["new", _, before], ["new", _, after]:
                return ["new", number, self._merged(ours, before, after)]
            case ["object", name, version, ours], ["object", _, _, before], ["object", today, latest, after]:
                if (self._new.name_today(name), version) == (today, latest):
                    return ["object", name, version, self._merged(ours, before, after)]
            case ["list" | "tuple" as tag, *ours], ["list" | "tuple", *before], ["list" | "tuple", *after]:
                if len(ours) == len(before) == len(after):
                    return [tag, *map(self._merged, ours, before, after)]
        return saved

    def _types_exist(self, value: Any) -> bool:
        return all(self._new.name_today(one[1]) for one in tagged(value) if one[0] in ("object", "enum"))

    def _from_old(self, data: Any) -> Any:
        return rewritten(data, lambda one: _renumbered(one, self._old_numbers))

    def _from_new(self, data: Any) -> Any:
        def change(value: list[Any]) -> list[Any]:
            match value:
                case ["array", int(index)]:
                    return ["array", len(self._state.snapshot.arrays) + index]
                case ["new" | "same" as tag, int(number), *body]:
                    return [tag, -1 - number, *body]
            return _renumbered(value, self.numbers)

        return rewritten(data, change)

    def _pruned(self, data: Any) -> Any:
        """What refers to a node that is no more has a freed one, as it would in play."""

        def change(value: list[Any]) -> list[Any] | None:
            match value:
                case ["node", int(entity)] if entity not in self._kinds:
                    return ["freed", self._state.nodes.get(entity, {}).get("name", "Node")]
                case ["component", int(entity), str(kind)]:
                    return value if self._new.name_today(kind) in self._kinds.get(entity, ()) else None
            return value

        return rewritten(data, change)

    def _report_components(self, holder: str, has: set[str], had: set[str]) -> None:
        gained = [kind for kind in sorted(has - had) if not self._new.is_internal(kind)]
        self.gained += [f"the {kind} of {holder}" for kind in gained]
        self.lost += [f"the {kind} of {holder}" for kind in sorted(had - has)]


def _merged_connections(saved: list[Any], old: list[Any], new: list[Any]) -> list[Any]:
    in_saved, in_old, in_new = ([_unnumbered(one) for one in side] for side in (saved, old, new))
    kept = [one for one in saved if _unnumbered(one) in in_new or _unnumbered(one) not in in_old]
    return kept + [one for one in new if _unnumbered(one) not in in_saved + in_old]


def _renumbered(value: list[Any], numbers: Mapping[int, int]) -> list[Any]:
    return [value[0], numbers.get(value[1], 0), *value[2:]] if value[0] in ("node", "component") else value


def _unnumbered(data: Any) -> Any:
    """Without the numbers of shared values, which differ between snapshots."""
    return rewritten(data, lambda one: one[2] if one[0] == "new" else ["same"] if one[0] == "same" else one)


def _nodes_in(data: Any) -> list[int]:
    return [one[1] for one in tagged(data) if one[0] == "node"]
