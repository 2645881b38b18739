"""One page of a rulebook on parchment, which scrolls when it is long."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.rulebook.parser import Chapter, Gallery, Paragraph, Table
from tidewright.shell.widgets.rich_text import Prompter, RichText, bold
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.clipping import clipped
from tidewright.systems.ui.control import FocusMode
from tidewright.systems.ui.labels import image_size
from tidewright.systems.ui.scroll import Scrolling

TEXT, STRONG, RULE = Color.of("#2b3350"), Color.of("#8f2f3c"), Color.of("#a0663f")
CAPTION = RULE.lerp(TEXT, 0.4)
BODY, SMALL, GAP, CELL = 20.0, 18.0, 12.0, Vector2(12, 4)
SHORTEST_PICTURE, SCROLLED_PICTURE, TALLEST_PICTURE = 140.0, 260.0, 330.0
Strip = tuple[float, Callable[[Canvas, float], None]]
"""A height, and what draws it from a top edge."""


class ChapterView(Scrolling):
    focus_mode: FocusMode = "all"
    _strips: tuple[Strip, ...] = ()

    def open(self, chapter: Chapter, prompt: Prompter, locate: Callable[[str], str]) -> None:
        """Pictures take the room that the words leave, within limits."""
        width, scale = self.size.x - 22, self.get_tree().text_scale
        strips: dict[int, Strip] = {}
        galleries: dict[int, Gallery] = {}
        for index, (block, after) in enumerate(zip_longest(chapter.blocks, chapter.blocks[1:])):
            if isinstance(block, Gallery):
                galleries[index] = block
            elif isinstance(block, Table):
                strips[index] = _table(block, width, prompt, scale)
            else:
                listing = block.marker and isinstance(after, Paragraph) and after.marker
                strips[index] = _paragraph(block, width, prompt, scale, GAP / 2 if listing else GAP)
        spare = self.size.y - sum(height for height, _ in strips.values())
        for index, gallery in galleries.items():
            strips[index] = self._gallery(gallery, width, spare / len(galleries), prompt, locate)
        self._strips = tuple(strip for _, strip in sorted(strips.items()))
        self._scroll_to(self._scroll)

    def _gallery(
        self, gallery: Gallery, width: float, room: float, prompt: Prompter, locate: Callable[[str], str]
    ) -> Strip:
        scale = self.get_tree().text_scale
        try:
            files = [locate(picture.file) for picture in gallery.pictures]
            naturals = [image_size(self.get_tree(), file) for file in files]
        except InvalidValueError as error:
            return _paragraph(Paragraph(bold(str(error))), width, prompt, scale)
        column = width / len(files)
        wide = column - GAP * (len(files) > 1)
        captions = [RichText(picture.caption, 15 * scale, wide, prompt) for picture in gallery.pictures]
        below = max(caption.height * bool(caption.width) for caption in captions) + GAP + 6
        free = room - below + GAP - 1
        shortest = SHORTEST_PICTURE if len(files) == 1 else SHORTEST_PICTURE / 2
        tall = min(free, TALLEST_PICTURE) if free >= shortest else SCROLLED_PICTURE
        sizes = [natural * min(wide / natural.x, tall / natural.y, 1.0) for natural in naturals]
        tallest = max(size.y for size in sizes)

        def draw(canvas: Canvas, top: float) -> None:
            for index, (file, size, caption) in enumerate(zip(files, sizes, captions, strict=True)):
                canvas.draw_texture(file, ((index + 0.5) * column, top - 2 - tallest / 2), size)
                caption.draw(canvas, (index * column, top - tallest - 6), CAPTION, STRONG, column)

        return tallest + below, draw

    def _content_height(self) -> float:
        return sum(height for height, _ in self._strips) - GAP

    def _draw(self, canvas: Canvas) -> None:
        (width, height), top = self._size, self._size.y + self._scroll
        with clipped(canvas, Rect2(Vector2(-4, 0), self._size + (4, 0))):
            for tall, draw in self._strips:
                if top > 0 and top - tall < height:
                    draw(canvas, top)
                top -= tall
        if self._travel():
            top, length = self._thumb()
            canvas.draw_rect((width - 6, 0), (6, height), RULE.with_alpha(0.2), radius=3)
            canvas.draw_rect((width - 6, top - length), (6, length), RULE, radius=3)
        if self._scroll < self._travel():
            paper = theme.PARCHMENT.lerp("#ecd3a0", 0.35)
            canvas.draw_rect((-4, -1), (width - 8, 26), paper.with_alpha(0), bottom_color=paper)


def _paragraph(paragraph: Paragraph, width: float, prompt: Prompter, scale: float, gap: float = GAP) -> Strip:
    indent = 28 * scale if paragraph.marker else 0.0
    label = RichText(paragraph.text, BODY * scale, width - indent, prompt)

    def draw(canvas: Canvas, top: float) -> None:
        middle = Vector2(10 * scale, top - label.height / len(label.lines) / 2)
        if paragraph.marker[:1].isdigit():
            canvas.draw_string(paragraph.marker, middle, label.size, RULE, align="center", bold=True)
        elif paragraph.marker:
            canvas.draw_circle(middle, 4, RULE)
        label.draw(canvas, (indent, top), TEXT, STRONG)

    return label.height + gap, draw


def _table(table: Table, width: float, prompt: Prompter, scale: float) -> Strip:
    count, size = max(map(len, table.rows)), SMALL * scale
    rows = [row + [""] * (count - len(row)) for row in table.rows]
    if table.headed:
        rows[0] = list(map(bold, rows[0]))
    wanted = [
        max(RichText(row[n], size, 1e6, prompt).width for row in rows) + 2 * CELL.x + 1 for n in range(count)
    ]
    widths, left = list(wanted), width
    for done, column in enumerate(sorted(range(count), key=wanted.__getitem__)):  # the narrow ones never wrap
        widths[column] = min(wanted[column], left / (count - done))
        left -= widths[column]
    widths = [one + left / count for one in widths]
    rooms = [max(wide - 2 * CELL.x, size) for wide in widths]
    cells = [[RichText(cell, size, rooms[n], prompt) for n, cell in enumerate(row)] for row in rows]
    heights = [max(cell.height for cell in row) + 2 * CELL.y for row in cells]

    def draw(canvas: Canvas, top: float) -> None:
        top -= 2
        for index, (row, height) in enumerate(zip(cells, heights, strict=True)):
            shade = 0.24 if table.headed and index == 0 else 0.09 if index % 2 == 0 else 0.0
            canvas.draw_rect((0, top - height), (sum(widths), height), RULE.with_alpha(shade), radius=6)
            for column, cell in enumerate(row):
                cell.draw(canvas, (sum(widths[:column]) + CELL.x, top - CELL.y), TEXT, STRONG)
            top -= height

    return sum(heights) + GAP + 4, draw
