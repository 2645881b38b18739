"""The bay's toolbar and pointer."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox import terrain
from tidewright.scenes.sandbox.sandbox import DYES
from tidewright.scenes.sandbox.toolbar import PARCHMENT, ToolboxView


class Toolbar(ToolboxView):
    def _prompts(self) -> list[tuple[str, str]]:
        prompts = super()._prompts()
        if self.toolbox.in_hand.name == "boat":
            ways = list(dict.fromkeys(map(tw.Input.get_prompt, ("up", "left", "down", "right"))))
            prompts.insert(0, (("" if all(len(way) < 2 for way in ways) else " ").join(ways), "Steer"))
        return prompts

    def _pointer_color(self) -> tw.Color | str:
        return DYES[self.toolbox.dye] if self.toolbox.in_hand.name == "dye" else PARCHMENT

    def _targets(self) -> list[tuple[tw.Vector2, float]]:
        return [(tw.Vector2(*terrain.DAM), 4.2)] if self.toolbox.in_hand.name == "dam" else []
