import pytest

import tidewright as tw
from tidewright.systems.shell.prose import Prose
from tidewright.systems.shell.rulebook import (
    Chapter,
    Gallery,
    Paragraph,
    Picture,
    Span,
    Table,
    parse_rulebook,
    read_rulebook,
    spans,
)

BOOK = """# Title
## One
A line
that goes on.

- An item
  that goes on
2. Another
### Small
## Twó
![A {fire} shot](shot.png)
| a | b |
|:--|--:|
| {left} | - |

| - | - |
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_pages_lists_pictures_and_tables(tmp_path, encoding, newline):
    (tmp_path / "book.md").write_bytes(BOOK.replace("\n", newline).encode(encoding))
    one, two = read_rulebook(tmp_path / "book.md")
    items = [Paragraph("An item that goes on", "•"), Paragraph("Another", "2."), Paragraph("**Small**")]
    assert one == Chapter("One", [Paragraph("A line that goes on."), *items])
    tables = [Table([["a", "b"], ["{left}", "-"]], True), Table([["-", "-"]])]
    assert two == Chapter("Twó", [Gallery([Picture("A {fire} shot", "shot.png")]), *tables])
    assert (two.actions, two.pictures) == ({"fire", "left"}, ["shot.png"])


def test_an_empty_rulebook_says_what_it_needs(tmp_path):
    (tmp_path / "book.md").touch()
    with pytest.raises(tw.InvalidValueError, match="## Heading"):
        read_rulebook(tmp_path / "book.md")


def test_marks_that_are_not_markup_stay():
    assert spans("**{a} b** 2**3 { c }") == [
        Span("a", "action"),
        Span(" b", "bold"),
        Span(" 2"),
        Span("**"),
        Span("3 { c }"),
    ]


def test_prose_wraps_within_its_width_and_keeps_a_stop_with_its_key_cap():
    for width in range(120, 400, 20):
        prose = Prose(f"Aim well and **then** press {{fire}}. {'W' * 40}", 20, width, lambda action: "Space")
        assert prose.width <= width
        (line,) = [line for line in prose.lines if Span("Space", "action") in [run.span for run in line]]
        assert any(run.span.text.startswith(".") for run in line)


def test_plain_prose_reads_nothing_as_markup():
    assert [run.span for run in Prose("**a** {b}", 20, 500).lines[0]] == [Span("**a** {b}")]


def test_a_sticks_directions_in_a_row_are_one_cap():
    (line,) = Prose("{left} {up} and {right}, or {down}", 20, 900, lambda way: f"Stick {way}").lines
    assert [run.span.text for run in line] == ["Stick", ", or", "Stick down"]


def test_pictures_on_consecutive_lines_stand_side_by_side():
    (page,) = parse_rulebook("## One\n" + "![](a.png)\n" * 9 + "\n![](b.png)\nWords")
    assert [len(block.pictures) for block in page.blocks[:-1]] == [7, 2, 1]
    assert page.blocks[-1] == Paragraph("Words")
