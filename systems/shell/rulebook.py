"""Reads a rulebook, which is a small subset of Markdown. docs/shell.md describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.scene_file import text

MOST_ABREAST = 7
_INLINE = re.compile(r"(\*\*|\{[\w-]+\})")
_PICTURE = re.compile(r"!\[(.*)\]\((.+)\)")
_ITEM = re.compile(r"(?:[-*]|(\d{1,3}\.))\s+(.*)")
_RULE = re.compile(r"[|:\s]*-[-|:\s]*")


class Span(NamedTuple):
    text: str
    style: Literal["plain", "bold", "action"] = "plain"


@dataclass
class Paragraph:
    text: str
    marker: str = ""
    """A bullet or a number, if it is an item of a list."""


@dataclass
class Table:
    rows: list[list[str]]
    headed: bool = False


@dataclass
class Picture:
    caption: str
    file: str


@dataclass
class Gallery:
    """Pictures side by side."""

    pictures: list[Picture]


Block = Paragraph | Table | Gallery


@dataclass
class Chapter:
    """One page."""

    title: str
    blocks: list[Block] = field(default_factory=list)

    def texts(self) -> Iterator[str]:
        for block in self.blocks:
            if isinstance(block, Table):
                yield from (cell for row in block.rows for cell in row)
            elif isinstance(block, Gallery):
                yield from (picture.caption for picture in block.pictures)
            else:
                yield block.text

    @property
    def actions(self) -> set[str]:
        return {span.text for line in self.texts() for span in spans(line) if span.style == "action"}

    @property
    def pictures(self) -> list[str]:
        return [one.file for block in self.blocks if isinstance(block, Gallery) for one in block.pictures]


def spans(line: str) -> list[Span]:
    """A `**` that is never closed stays as it was written."""
    found, bold, marks = [], False, line.count("**") // 2 * 2
    for index, part in enumerate(_INLINE.split(line)):
        if part == "**" and marks:
            bold, marks = not bold, marks - 1
        elif index % 2 and part != "**":
            found.append(Span(part[1:-1], "action"))
        elif part:
            found.append(Span(part, "bold" if bold else "plain"))
    return found


def read_rulebook(path: Path) -> list[Chapter]:
    chapters = parse_rulebook(text.decode(text.read_bytes(path), path))
    if not chapters:
        raise InvalidValueError(f'{path} has no pages; start each with "## Heading".')
    return chapters


def parse_rulebook(source: str) -> list[Chapter]:
    chapters = [Chapter("Rules")]
    growing: Block | None = None
    for line in map(str.strip, source.splitlines()):
        blocks = chapters[-1].blocks
        level, title = len(line) - len(line.lstrip("#")), line.strip("# ")
        if not line or (level and line[level : level + 1] == " "):
            growing = None
            if level == 2:
                chapters.append(Chapter(title))
            elif level == 1 and len(chapters) == 1:
                chapters[0].title = title
            elif level:
                blocks.append(Paragraph(f"**{title}**"))
        elif picture := _PICTURE.fullmatch(line):
            if not isinstance(growing, Gallery) or len(growing.pictures) == MOST_ABREAST:
                blocks.append(growing := Gallery([]))
            growing.pictures.append(Picture(picture[1], picture[2].strip()))
        elif line.startswith("|"):
            if not isinstance(growing, Table):
                blocks.append(growing := Table([]))
            if len(growing.rows) == 1 and not growing.headed and _RULE.fullmatch(line):
                growing.headed = True
            else:
                growing.rows.append([cell.strip() for cell in line[1:].removesuffix("|").split("|")])
        elif item := _ITEM.fullmatch(line):
            blocks.append(growing := Paragraph(item[2], item[1] or "•"))
        elif isinstance(growing, Paragraph):
            growing.text += f" {line}"
        else:
            blocks.append(growing := Paragraph(line))
    return chapters if chapters[0].blocks else chapters[1:]
