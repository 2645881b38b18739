"""The sandbox's toolbar and pointer."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox import terrain, tools
from tidewright.scenes.sandbox.sandbox import DYES, Sandbox
from tidewright.scenes.sandbox.tools import BAR_HALF_HEIGHT, BUTTON_PITCH, SCREEN_UNITS_PER_METRE, TOOLS

INK, PARCHMENT, GOLD = tw.Color.of("#14233c"), tw.Color.of("#fbf1dc"), tw.Color.of("#ffc857")
CONTROLS = tw.PromptBar(None, font_size=12, separation=18, margins=(18, 0))


class Toolbar(tw.Node2D):
    def _draw(self, canvas: tw.Canvas) -> None:
        sandbox = self.get_node("/root/Sandbox", Sandbox)
        hovered = tools.button_under(sandbox.pointer)
        keys = tuple(tw.Input.get_prompt(tool.name) for tool in TOOLS)
        canvas.draw_cached(self._draw_buttons, sandbox.tool, hovered, keys)
        self._draw_help(canvas, sandbox)
        self._draw_pointer(canvas, sandbox, over_bar=hovered is not None)

    def _draw_buttons(self, canvas: tw.Canvas, held: int, hovered: int | None, keys: tuple[str, ...]) -> None:
        corner = tools.button_center(0) - (BUTTON_PITCH / 2 + 6, BAR_HALF_HEIGHT)
        size = (BUTTON_PITCH * len(TOOLS) + 12, 2 * BAR_HALF_HEIGHT)
        canvas.draw_rect(corner, size, "#13334fee", radius=20, bottom_color=INK)
        canvas.draw_rect(corner, size, GOLD.with_alpha(0.5), radius=20, width=1.5)
        for index, tool in enumerate(TOOLS):
            center = tools.button_center(index)
            if index in (held, hovered):
                chosen, square = index == held, (center - (28, 28), (56, 56))
                canvas.draw_rect(*square, GOLD.with_alpha(0.25 if chosen else 0.1), radius=15)
                canvas.draw_rect(*square, GOLD.with_alpha(chosen), radius=15, width=2)
            canvas.draw_texture(f"ui/tool_{tool.name}.png", center, (46, 46))
            label = keys[index] or str(index + 1)
            canvas.draw_string(label, center + (-20, 19), 11, PARCHMENT, align="center", shadow=INK)

    def _draw_help(self, canvas: tw.Canvas, sandbox: Sandbox) -> None:
        tool, key = TOOLS[sandbox.tool], tw.Input.get_prompt
        prompts = [(key("fire"), tool.use), (key("other"), tool.other_use)]
        if tool.name == "boat":
            ways = list(dict.fromkeys(map(key, ("up", "left", "down", "right"))))
            prompts.insert(0, (("" if all(len(way) < 2 for way in ways) else " ").join(ways), "Steer"))
        prompts += [(" / ".join(dict.fromkeys((key("previous"), key("next")))), "Tool")]
        prompts += [("Back" if key("up") == "Stick" else "F3", "Overlays")]
        prompts = [(label, text) for label, text in prompts if text and key("fire")]
        title = canvas.get_string_width(tool.title, 18, bold=True)
        width = title + CONTROLS.get_width(canvas, prompts)
        canvas.draw_rect((640 - width / 2 - 18, 672), (width + 36, 38), INK.with_alpha(0.8), radius=19)
        canvas.draw_string(tool.title, (640 - width / 2, 691), 18, GOLD, bold=True)
        CONTROLS.draw(canvas, prompts, (640 - width / 2 + title, 692))

    def _draw_pointer(self, canvas: tw.Canvas, sandbox: Sandbox, over_bar: bool) -> None:
        tool, place = TOOLS[sandbox.tool], sandbox.pointer * SCREEN_UNITS_PER_METRE
        color = DYES[sandbox.dye] if tool.name == "dye" else PARCHMENT
        rings = [(place, 4.0)] + ([] if over_bar else [(place, tool.radius * SCREEN_UNITS_PER_METRE)])
        if tool.name == "dam":
            rings.append((tw.Vector2(*terrain.DAM) * SCREEN_UNITS_PER_METRE, 84.0))
        for center, radius in rings:
            if radius:
                canvas.draw_circle(center, radius + 1, INK.with_alpha(0.45), width=4)
                canvas.draw_circle(center, radius, color, width=2)
