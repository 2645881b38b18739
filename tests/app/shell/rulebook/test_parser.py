import textwrap

import pytest

import tidewright as tw
from tidewright.shell.rulebook.parser import (
    Chapter,
    Gallery,
    Paragraph,
    Picture,
    Table,
    parse_rulebook,
    read_rulebook,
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


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_pages_lists_pictures_and_tables(tmp_path, encoding, newline):
    (tmp_path / "book.md").write_bytes(BOOK.replace("\n", newline).encode(encoding))
    one, two = read_rulebook(tmp_path / "book.md")
    items = [Paragraph("An item that goes on", "•"), Paragraph("Another", "2."), Paragraph("**Small**")]
    assert one == Chapter("One", [Paragraph("A line that goes on."), *items])
    tables = [Table([["a", "b"], ["{left}", "-"]], True), Table([["-", "-"]])]
    assert two == Chapter("Twó", [Gallery([Picture("A {fire} shot", "shot.png")]), *tables])
    assert two.pictures == ["shot.png"]


def test_an_empty_rulebook_says_what_it_needs(tmp_path):
    (tmp_path / "book.md").touch()
    with pytest.raises(tw.InvalidValueError, match="## Heading"):
        read_rulebook(tmp_path / "book.md")


def test_pictures_on_consecutive_lines_stand_side_by_side():
    (page,) = parse_rulebook("## One\n" + "![](a.png)\n" * 9 + "\n![](b.png)\nWords")
    assert [len(block.pictures) for block in page.blocks[:-1]] == [7, 2, 1]
    assert page.blocks[-1] == Paragraph("Words")


@pytest.mark.parametrize("name", ["é_1.png", "my boat.png", "boat (1).png", "100%25.png", r"art\_a.png"])
def test_a_pictures_name_is_a_file_and_not_an_address(name):
    (page,) = parse_rulebook(f"![]({name})")
    assert page.pictures == [name]


@pytest.mark.parametrize(
    "line",
    [
        "> quoted",
        "`code` and [a link](b) <b>",
        "a ![picture](in.png) line",
        "```",
        "2 * 3 < 7 &amp; so on",
        "+ 3 points",
        "1) first",
        "1990. It was a year",
        "-",
        "##",
    ],
)
def test_other_markdown_is_shown_as_it_is_written(line):
    assert parse_rulebook(line) == [Chapter("Rules", [Paragraph(line)])]


def test_indenting_changes_nothing():
    assert parse_rulebook(textwrap.indent(BOOK, "    ")) == parse_rulebook(BOOK)


def test_blocks_need_no_blank_line_between_them():
    (page,) = parse_rulebook("Then\n2. - 1 point\n| a | b |\n|---|\n| c | d | e |\nWords\n![](f.png)")
    assert page.blocks == [
        Paragraph("Then"),
        Paragraph("- 1 point", "2."),
        Table([["a", "b"], ["c", "d", "e"]], headed=True),
        Paragraph("Words"),
        Gallery([Picture("", "f.png")]),
    ]


def test_a_rulebook_in_another_encoding_names_the_cause(tmp_path):
    (tmp_path / "book.md").write_bytes(BOOK.encode("cp1252"))
    with pytest.raises(tw.InvalidValueError, match=r"book\.md:10: this is not UTF-8"):
        read_rulebook(tmp_path / "book.md")
