"""The scenes that instance another, which may work only within them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tidewright.ecs.files.document import Document, read_document
from tidewright.ecs.files.text import SceneError
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.target import is_scene


def places_of(scene: Path, document: Document) -> Iterator[NodePath]:
    """Where `document` has an instance of `scene`, however deep."""
    if document.source.path == scene:
        yield ()
    inner = {file: list(places_of(scene, one)) for file, one in document.instances.items()}
    for entry in document.source.nodes:
        yield from ((*entry.path, *path) for path in (inner[entry.instance] if entry.instance else ()))


def holds(document: Document, scene: Path) -> bool:
    return next(places_of(scene, document), None) is not None


def hosts_of(scene: Path, files: Iterable[Path]) -> list[Document]:
    """From the outermost, and without those that cannot be read."""
    hosts = []
    for file in sorted({file.resolve() for file in files if is_scene(file)} - {scene}):
        with suppress(SceneError):
            if holds(document := read_document(file), scene):
                hosts.append(document)
    return sorted(hosts, key=lambda host: -host.layers)
