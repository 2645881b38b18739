"""Compiles an author's shader for the surface of a `HeightField2D`."""

from __future__ import annotations

import functools
import re
from pathlib import Path

from arcade import gl

from tidewright import shaders
from tidewright.systems.render import authored
from tidewright.systems.render.gl.frame import Toolkit
from tidewright.systems.render.gl.material import FRAGMENT, Interface, interfaces, link, own_source
from tidewright.systems.render.protocols import FIELDS_GLSL

_VERTEX = re.compile(r"\bvoid\s+vertex\s*\(")
_ENGINES = re.compile(
    r"\b(to_clip|axes|focus|nearness|nearest|height_scale|spacing|sun|columns|grain|base|project|daylight"
    r"|\w+_color|grass_height)\b"
)


@functools.lru_cache(maxsize=256)
def private(text: str) -> str:
    """Move the engine's own names out of the author's way."""
    return _ENGINES.sub(r"\1_", text)


def surface_program(kit: Toolkit, path: Path, given: frozenset[str]) -> gl.Program:
    if (key := (path, given, "surface")) not in kit.programs:
        fields = shaders.load(FIELDS_GLSL).split("\n", 1)[1]
        # Both stages have the fields already, so the author may include them or not.
        own = authored.without_comments(own_source(path).replace(fields, "\n" * fields.count("\n")))
        before = [private(shaders.load(f"render/height/custom.{stage}.glsl")) for stage in ("vert", "frag")]
        lines = max(text.count("\n") for text in before)  # so that a mistake has one line number in both
        vertex, fragment = (
            text + "\n" * (lines - text.count("\n")) + re.sub(r"\bvarying\b", way, _without(other, own))
            for text, way, other in zip(before, ("out", "in"), (FRAGMENT, _VERTEX), strict=True)
        )
        if not _VERTEX.search(own):
            vertex += "void vertex() {}\n"
        program = link(kit, vertex, fragment, path, lines)
        interfaces[program] = Interface(authored.declared_uniforms(own), reads_fluid=True)
        kit.programs[key] = program
    return kit.programs[key]


def _without(function: re.Pattern[str], source: str) -> str:
    """Blank out a function, and keep the other lines where they were."""
    if not (found := function.search(source)):
        return source
    depth, end = 0, len(source)
    for brace in re.compile("[{}]").finditer(source, found.end()):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            end = brace.end()
            break
    return source[: found.start()] + "\n" * source.count("\n", found.start(), end) + source[end:]
