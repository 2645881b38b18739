"""A toolbox's buttons, prompts and pointer."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox.toolbox import BAR_HALF_HEIGHT, BUTTON_PITCH, Toolbox

INK, PARCHMENT, GOLD = tw.Color.of("#14233c"), tw.Color.of("#fbf1dc"), tw.Color.of("#ffc857")
CONTROLS = tw.PromptBar(None, font_size=12, separation=18, margins=(18, 0))


class ToolboxView(tw.Node2D):
    """Goes under a `CanvasLayer` that is a child of the toolbox."""

    @property
    def toolbox(self) -> Toolbox:
        return self.get_node("../..", Toolbox)

    def _draw(self, canvas: tw.Canvas) -> None:
        box = self.toolbox
        hovered = box.button_under_pointer()
        keys = tuple(tw.Input.get_prompt(tool.name) for tool in box.TOOLS)
        canvas.draw_cached(self._draw_buttons, box.tool, hovered, keys)
        self._draw_help(canvas)
        self._draw_pointer(canvas, over_bar=hovered is not None)

    def _prompts(self) -> list[tuple[str, str]]:
        """The controls of the tool in hand, each with what it does."""
        tool, key = self.toolbox.in_hand, tw.Input.get_prompt
        return [(key("fire"), tool.use), (key("other"), tool.other_use)]

    def _pointer_color(self) -> tw.Color | str:
        return PARCHMENT

    def _targets(self) -> list[tuple[tw.Vector2, float]]:
        """Rings round what the tool in hand works from afar, in metres."""
        return []

    def _draw_buttons(self, canvas: tw.Canvas, held: int, hovered: int | None, keys: tuple[str, ...]) -> None:
        box = self.toolbox
        corner = box.button_center(0) - (BUTTON_PITCH / 2 + 6, BAR_HALF_HEIGHT)
        size = (BUTTON_PITCH * len(box.TOOLS) + 12, 2 * BAR_HALF_HEIGHT)
        canvas.draw_rect(corner, size, "#13334fee", radius=20, bottom_color=INK)
        canvas.draw_rect(corner, size, GOLD.with_alpha(0.5), radius=20, width=1.5)
        for index, tool in enumerate(box.TOOLS):
            center = box.button_center(index)
            if index in (held, hovered):
                chosen, square = index == held, (center - (28, 28), (56, 56))
                canvas.draw_rect(*square, GOLD.with_alpha(0.25 if chosen else 0.1), radius=15)
                canvas.draw_rect(*square, GOLD.with_alpha(chosen), radius=15, width=2)
            canvas.draw_texture(f"ui/tool_{tool.name}.png", center, (46, 46))
            label = keys[index] or str(index + 1)
            canvas.draw_string(label, center + (-20, 19), 11, PARCHMENT, align="center", shadow=INK)

    def _draw_help(self, canvas: tw.Canvas) -> None:
        tool, key, prompts = self.toolbox.in_hand, tw.Input.get_prompt, self._prompts()
        prompts += [(" / ".join(dict.fromkeys((key("previous"), key("next")))), "Tool")]
        prompts += [("Back" if key("up") == "Stick" else "F3", "Overlays")]
        prompts = [(label, text) for label, text in prompts if text and key("fire")]
        title = canvas.get_string_width(tool.title, 18, bold=True)
        width = title + CONTROLS.get_width(canvas, prompts)
        canvas.draw_rect((640 - width / 2 - 18, 672), (width + 36, 38), INK.with_alpha(0.8), radius=19)
        canvas.draw_string(tool.title, (640 - width / 2, 691), 18, GOLD, bold=True)
        CONTROLS.draw(canvas, prompts, (640 - width / 2 + title, 692))

    def _draw_pointer(self, canvas: tw.Canvas, over_bar: bool) -> None:
        box, color = self.toolbox, self._pointer_color()
        scale = box.screen_units_per_metre
        rings = [(box.pointer, 4 / scale)] + ([] if over_bar else [(box.pointer, box.in_hand.radius)])
        for center, radius in rings + self._targets():
            if radius:
                canvas.draw_circle(center * scale, radius * scale + 1, INK.with_alpha(0.45), width=4)
                canvas.draw_circle(center * scale, radius * scale, color, width=2)
