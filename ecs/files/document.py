"""A scene file as checked data, with the files that it instances. No type is looked up here."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tidewright.ecs.files import text
from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.files.text import SceneError, shown
from tidewright.ecs.world.errors import suggestion

FORMAT = 1
MIGRATIONS: dict[int, Callable[[dict[str, Any]], None]] = {}
"""For each older format, what turns its parsed file into the next format's, in place."""
MAX_NESTING = 256
MAX_NODES = 200_000

NODE_KEYS: dict[str, type] = {
    "name": str, "parent": str, "type": str, "instance": str, "groups": list, "components": dict,
    "without": dict, "child_order": list, "properties": dict,
}  # fmt: skip
CONNECTION_KEYS: dict[str, type] = {
    "from": str, "signal": str, "to": str, "method": str, "args": list, "keywords": dict,
    "one_shot": bool, "deferred": bool, "disconnect": bool,
}  # fmt: skip
_NODE_HEADER = re.compile(r"^[ \t]*+\[\[ *node *\]\]", re.MULTILINE)
_WORDS = {str: "text", list: "a list", dict: "a table", bool: "true or false"}


@dataclass
class Entry:
    """One [[node]] or [[connection]] table."""

    source: Source
    section: str
    number: int
    keys: dict[str, Any]
    path: tuple[str, ...] = ()
    """Names from the root, which has none."""
    properties: dict[str, Any] = field(default_factory=dict)
    instance: Path | None = None

    def error(self, key: str, cause: object) -> SceneError:
        name = "/".join(self.path) or self.keys.get("name") or self.keys.get("type")
        who = f"node {name!r}" if name and self.section == "node" else f"{self.section} {self.number + 1}"
        return SceneError(f"{shown(self.source.path)}{self._line(key)}: {who}, key {key!r}: {cause}")

    def _line(self, key: str) -> str:
        content = self.source.content
        headers = list(re.finditer(rf"^[ \t]*\[\[\s*{self.section}\s*\]\]", content, re.MULTILINE))
        if self.number >= len(headers):
            return ""
        start = headers[self.number].start()
        end = headers[self.number + 1].start() if self.number + 1 < len(headers) else len(content)
        steps = key.split("[")[0].split(".")
        for count in range(len(steps), 0, -1):
            pattern = re.compile(rf"^[ \t]*{re.escape('.'.join(steps[:count]))}\s*[=.]", re.MULTILINE)
            if found := pattern.search(content, start, end):
                start = found.start()
                break
        return ":" + str(content.count("\n", 0, start) + 1)

    def check_types(self, types: dict[str, type]) -> None:
        for key, value in self.keys.items():
            if key in types and not isinstance(value, types[key]):
                raise self.error(key, f"needs {_WORDS[types[key]]}, not {value!r:.60}.")

    def check_names(self, key: str, names: object) -> None:
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise self.error(key, f"needs a list of names, not {names!r:.60}.")


class Source:
    """One file, read."""

    def __init__(self, path: Path, data: bytes, parsed: dict[str, Any] | None = None) -> None:
        """`parsed` is its TOML, if that is at hand."""
        self.path, self.content = path, text.decode(data, path)
        if len(_NODE_HEADER.findall(self.content)) > MAX_NODES:  # parsing so many would take seconds
            raise _too_many(path)
        document = self._current(parsed or text.parse(self.content, path))
        for key in document:
            if key not in (known := ("format", "node", "connection")):
                raise SceneError(f"{shown(path)}: a scene file has no key {key!r}.{suggestion(key, known)}")
        self.nodes, self.connections = self._entries(document, "node"), self._entries(document, "connection")
        if not self.nodes:
            raise SceneError(f"{shown(path)}: there is no [[node]]; a scene needs at least its root.")
        self._located: dict[str, Path] = {}
        seen: set[tuple[str, ...]] = set()
        for entry in self.nodes:
            self._read_node(entry)
            if entry.path in seen:
                raise entry.error("name", "an earlier [[node]] has the same name and parent.")
            seen.add(entry.path)
        for entry in self.connections:
            _read_connection(entry)

    def _current(self, document: dict[str, Any]) -> dict[str, Any]:
        version = document.get("format", 1)
        if isinstance(version, bool) or version not in range(1, FORMAT + 1):
            newer = isinstance(version, int) and version > FORMAT
            advice = "it needs a newer Tidewright" if newer else f"write format = {FORMAT}"
            raise SceneError(f"{shown(self.path)}: key 'format' is {version!r:.60}; {advice}.")
        for older in range(int(version), FORMAT):
            MIGRATIONS[older](document)
        return document

    def _entries(self, document: dict[str, Any], section: str) -> list[Entry]:
        tables = document.get(section, [])
        if not (isinstance(tables, list) and all(isinstance(one, dict) for one in tables)):
            raise SceneError(f"{shown(self.path)}: begin each {section} with the line [[{section}]].")
        return [Entry(self, section, number, keys) for number, keys in enumerate(tables)]

    def _read_node(self, entry: Entry) -> None:
        keys = entry.keys
        entry.check_types(NODE_KEYS)
        if entry.number:
            if "name" not in keys and "type" not in keys:
                raise entry.error("name", "is missing.")
            parent = [step for step in keys.get("parent", ".").split("/") if step not in ("", ".")]
            entry.path = (*parent, keys["name"] if "name" in keys else keys["type"].rpartition(".")[2])
        elif "parent" in keys:
            raise entry.error("parent", "the first [[node]] is the root, which has none.")
        if "type" in keys and "instance" in keys:
            raise entry.error("type", "an instance has the type of its own root; give one or the other.")
        entry.check_names("groups", keys.get("groups", []))
        entry.check_names("child_order", keys.get("child_order", []))
        for key, names in keys.get("without", {}).items():
            if key not in (known := ("children", "components", "groups")):
                raise entry.error(f"without.{key}", f"cannot be left out.{suggestion(key, known)}")
            entry.check_names(f"without.{key}", names)
        entry.properties = {k: v for k, v in keys.items() if k not in NODE_KEYS} | keys.get("properties", {})
        if (name := keys.get("instance")) is not None:
            if name not in self._located:
                if "\0" in name:
                    raise entry.error("instance", f"{name!r} cannot name a file.")
                self._located[name] = (self.path.parent / name.replace("\\", "/")).resolve()
            entry.instance = self._located[name]


def _read_connection(entry: Entry) -> None:
    entry.check_types(CONNECTION_KEYS)
    for key in entry.keys:
        if key not in CONNECTION_KEYS:
            raise entry.error(key, f"a connection has no such key.{suggestion(key, CONNECTION_KEYS)}")
    for key in ("signal", "method"):
        if key not in entry.keys:
            raise entry.error(key, "is missing.")


@dataclass(eq=False)
class Document:
    """A file with those that it instances, and what they add up to."""

    source: Source
    instances: dict[Path, Document] = field(default_factory=dict)
    count: int = 0
    depth: int = 0
    """Levels of nodes beneath the root."""
    layers: int = 0
    """Levels of files beneath this one."""

    def measure(self) -> None:
        """Refuse what is too big, by arithmetic alone."""
        for entry in self.source.nodes:
            inner = self.instances[entry.instance] if entry.instance else None
            self.count += inner.count if inner else 1 if "type" in entry.keys or not entry.path else 0
            self.depth = max(self.depth, len(entry.path) + (inner.depth if inner else 0))
            self.layers = max(self.layers, inner.layers + 1 if inner else 0)
            if max(self.depth, self.layers) > MAX_NESTING:
                raise _too_deep(self.source.path)
            if self.count > MAX_NODES:
                raise _too_many(self.source.path)


def _too_many(path: Path) -> SceneError:
    return SceneError(f"{shown(path)}: the scene expands past the limit of {MAX_NODES:,} nodes.")


def _too_deep(path: Path) -> SceneError:
    return SceneError(f"{shown(path)}: the scene is nested deeper than the limit of {MAX_NESTING}.")


_source = functools.lru_cache(maxsize=256)(Source)


def read_document(path: Path, data: bytes | None = None) -> Document:
    """The scene at a resolved path, or the one that `data` would be if it were there."""
    return _read([path], text.read_bytes(path) if data is None else data, {})


def _read(chain: list[Path], data: bytes, finished: dict[Path, Document]) -> Document:
    """The last file of `chain`, in which each instances the next."""
    document = Document(_source(chain[-1], data))
    for entry in document.source.nodes:
        if (file := entry.instance) is None:
            continue
        if file not in finished and file in chain:
            cycle = " -> ".join(link.name for link in (*chain[chain.index(file) :], file))
            raise entry.error("instance", f"these scenes make a cycle: {cycle}.")
        if len(chain) > MAX_NESTING:
            raise _too_deep(chain[0])
        if file not in finished:
            try:
                inner = read_scene_bytes(file)
            except SceneError as error:
                raise entry.error("instance", error) from None
            finished[file] = _read([*chain, file], inner, finished)
        document.instances[file] = finished[file]
    document.measure()
    return document


def read_scene_bytes(path: Path) -> bytes:
    try:
        if not draft_or(path).exists():
            hint = suggestion(path.name, (other.name for other in path.parent.glob("*.toml")))
            raise SceneError(f"There is no scene file {shown(path)}.{hint}")
    except OSError as error:
        raise SceneError(f"{shown(path)} cannot be read ({error.strerror}).") from None
    return text.read_bytes(path)
