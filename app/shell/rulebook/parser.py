"""Reads a rulebook, which is a small subset of Markdown. docs/playing/shell.md describes it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from tidewright.ecs.files import text
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.shell.widgets.rich_text import bold

MOST_ABREAST = 7
_PICTURE = re.compile(r"!\[(.*)\]\((.+)\)")
_DASHES = re.compile(r"[|:\s]*-[-|:\s]*")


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

    @property
    def pictures(self) -> list[str]:
        return [one.file for block in self.blocks if isinstance(block, Gallery) for one in block.pictures]


def read_rulebook(path: Path) -> list[Chapter]:
    chapters = parse_rulebook(text.decode(text.read_bytes(path), path))
    if not chapters:
        raise InvalidValueError(f'{path} has no pages; start each with "## Heading".')
    return chapters


def parse_rulebook(source: str) -> list[Chapter]:
    """A line at a time, as nothing nests. Unlike CommonMark's, a picture names a file and not an address,
    and a table needs no heading and ends with its bars."""
    from markdown_it import MarkdownIt  # late, so that the menu opens sooner

    markdown, chapters = MarkdownIt("zero").enable(["heading", "list"]), [Chapter("Rules")]
    growing: Block | None = None
    for line in map(str.strip, source.splitlines()):
        marker, *words = line.split(maxsplit=1) or [""]  # at any kind of space
        blocks, tokens = chapters[-1].blocks, markdown.parse(" ".join([marker, *words]))
        if not tokens:
            growing = None
        elif tokens[0].type == "heading_open" and (title := tokens[1].content):
            growing = None
            if tokens[0].tag == "h2":
                chapters.append(Chapter(title))
            elif tokens[0].tag == "h1" and len(chapters) == 1:
                chapters[0].title = title
            else:
                blocks.append(Paragraph(bold(title)))
        elif picture := _PICTURE.fullmatch(line):
            if not isinstance(growing, Gallery) or len(growing.pictures) == MOST_ABREAST:
                blocks.append(growing := Gallery([]))
            growing.pictures.append(Picture(picture[1], picture[2].strip()))
        elif line.startswith("|"):
            if not isinstance(growing, Table):
                blocks.append(growing := Table([]))
            if len(growing.rows) == 1 and not growing.headed and _DASHES.fullmatch(line):
                growing.headed = True
            else:
                growing.rows.append([cell.strip() for cell in line[1:].removesuffix("|").split("|")])
        elif tokens[0].markup in ("-", "*", ".") and len(tokens[1].info) < 4 and words:  # 1990. is a year
            blocks.append(growing := Paragraph(words[0], marker if tokens[1].info else "•"))
        elif isinstance(growing, Paragraph):
            growing.text += f" {line}"
        else:
            blocks.append(growing := Paragraph(line))
    return chapters if chapters[0].blocks else chapters[1:]
