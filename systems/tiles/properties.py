"""Tiled's custom properties, as Python's values."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from tidewright.systems.tiles.documents import Raw, choice, color, flag, number, reading, whole

Properties = dict[str, Any]


class FileName(NamedTuple):
    written: str
    folder: Path
    """That of the file in which it was written."""


class ObjectId(NamedTuple):
    id: int


class Classes:
    """The custom types of a Tiled project. A map holds only the members that differ from their defaults."""

    def __init__(self, project: Raw, folder: Path) -> None:
        self._members = {one["name"]: one.get("members", []) for one in project.get("propertyTypes", ())}
        self._folder = folder

    def defaults(self, name: str) -> Properties:
        return self.read(self._members.get(name, []), self._folder)

    def read(self, listed: list[Raw] | Raw, folder: Path) -> Properties:
        if isinstance(listed, dict):  # JSON from before Tiled 1.2
            return dict(listed)
        found = {}
        for one in listed:
            with reading(f"property {one['name']!r}"):
                found[one["name"]] = self._value(one, folder)
        return found

    def _value(self, raw: Raw, folder: Path) -> Any:
        value = raw["value"]
        match choice(
            raw, "type", "string", "int", "float", "bool", "color", "file", "object", "class", "list"
        ):
            case "int":
                return value if type(value) is int else whole(raw, "value")
            case "float":
                return number(raw, "value")
            case "bool":
                return flag(raw, "value")
            case "color":
                return color(raw, "value")
            case "file":
                return FileName(value.replace("\\", "/"), folder)
            case "object":
                return ObjectId(whole(raw, "value"))
            case "list":
                return [self._value(item, folder) for item in value]
            case "class":
                return self._instance(raw.get("propertytype") or raw.get("propertyType", ""), value, folder)
        if not isinstance(value, str):
            raise ValueError(f"{value!r:.40} is not text")
        return value

    def _instance(self, name: str, given: list[Raw] | Raw, folder: Path) -> Properties:
        """JSON leaves out the members' types, which only the project has."""
        if isinstance(given, list):
            return self.defaults(name) | self.read(given, folder)
        members = {one["name"]: one for one in self._members.get(name, ())}
        typed = [members[key] | {"value": value} for key, value in given.items() if key in members]
        return self.defaults(name) | given | self.read(typed, folder)


def converted(value: Any, file: Any, reference: Any) -> Any:
    """A copy, with what two functions make of each `FileName` and `ObjectId`."""
    if isinstance(value, dict):
        return {key: converted(item, file, reference) for key, item in value.items()}
    if isinstance(value, list):
        return [converted(item, file, reference) for item in value]
    if isinstance(value, FileName):
        return file(value) if value.written else ""
    return reference(value.id) if isinstance(value, ObjectId) else value
