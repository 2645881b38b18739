"""The Lock In button, the opponent's light, the round, and what to press next."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.playtime.rules.catalog import TEAM, TOYS
from tidewright.scenes.playtime.rules.rounds import LAST_ROUND
from tidewright.scenes.playtime.rules.state import Room
from tidewright.scenes.playtime.table.controls import CHEAT_ACTIONS
from tidewright.scenes.playtime.table.intent import Intent
from tidewright.scenes.playtime.table.layout import BUTTON, LIGHT, NAMES, Box
from tidewright.scenes.playtime.table.marks import CHEATING, Layer
from tidewright.scenes.playtime.table.paint import (
    EMBER,
    GOLD,
    INK,
    PAD_WAYS,
    PAPER,
    control,
    fitted,
    label,
    plaque,
)

HINTS = {
    "draft": (("confirm", "Pick or put back"), ("lock_in", "Done")),
    "place": (("confirm", "Place the {toy}"), ("back", "Back")),
    "return": (("confirm", "Put the {toy} back on your row"),),
    "toy": (("confirm", "Choose a toy"), ("used_piles", "Used cheats")),
    "move": (("confirm", "Choose a tile, or its own to stay"), ("back", "Back")),
    "aim": (("confirm", "Set the aim"), ("back", "Back")),
    "ready": (("lock_in", "Lock in"), ("back", "Back")),
    "pass": (("lock_in", "No toys left: cheat, or pass"),),
    "window": (("lock_in", "Let the attacks land"),),
}
CAPTIONS = {"draft": "Place Toys", "pass": "Pass", "window": "Attack!", "return": "Put Back"}
WARNINGS = {"move": "stay, with no attack", "aim": "with no attack"}
HURRY_SECONDS = 5
STRIP_WIDTH = 650
"""The hints' room, between the toy box and the button."""


def result(room: Room, goal: int) -> str:
    """Who won, and why."""
    if room.winner is None:
        return f"A draw: {room.sides[0].knockouts} all after {LAST_ROUND} rounds"
    won, lost = room.sides[room.winner], room.sides[1 - room.winner]
    name, score = NAMES[room.winner], f"{won.knockouts} to {lost.knockouts}"
    if won.knockouts >= goal:
        return f"{name} wins on knockouts, {score}"
    if not any(toy.tile for toy in lost.toys):
        return f"{name} wins: {NAMES[1 - room.winner]} has no toy left on the rug"
    return f"{name} wins, {score} after {LAST_ROUND} rounds"


class Hud(Layer):
    def _draw(self, canvas: tw.Canvas) -> None:
        table = self.table
        self._heading(canvas)
        self._light(canvas, LIGHT, table.seats[1])
        if table.intent is None or table.intent.step == "done":
            self._light(canvas, BUTTON.grown(-6), table.near)
        else:
            self._button(canvas, table.intent)
        foot = self.screen.position.y
        if table.clock < table.warning_until:
            canvas.draw_cached(self._strip, (("", table.warning),), EMBER, foot, self.zoom)
        elif hints := self.hints:
            canvas.draw_cached(self._strip, tuple(hints), "", foot, self.zoom)

    def _heading(self, canvas: tw.Canvas) -> None:
        room = self.table.room
        waiting = not all(side.locked for side in room.sides)
        slow = room.phase == "window" and bool(self.table.aims) and waiting
        text = f"Round {room.round} of {LAST_ROUND}" + (f"   Turn {room.turn}" if room.turn else "")
        text = "Slow motion: last chance to cheat!" if slow else text if room.round else "Playtime's Over"
        if room.phase == "over":
            text = result(room, self.table.rules.goal)
        if (trial := self.table.rules.skirmish) and not slow:
            text = f"{trial.title}   Points: {trial.score(room)}"
        top = self.screen.end.y
        width = canvas.get_string_width(text, 19, True) + 48
        rim = CHEATING if slow else GOLD if room.phase == "over" else ""
        plaque(canvas, Box(640 - width / 2, top - 43, width, 36), rim, 18)
        label(canvas, text, (640, top - 25), 19, GOLD if slow else PAPER)
        if slow:
            frame = [(357, 81), (923, 81), (923, 647), (357, 647), (357, 81)]
            canvas.draw_polyline(frame, "#c795ea", 5)

    def _light(self, canvas: tw.Canvas, box: Box, seat: int) -> None:
        """Grey while a seat thinks, and green once it has locked in."""
        room = self.table.room
        over = room.phase == "over"
        lit = room.winner == seat if over else room.sides[seat].locked
        canvas.draw_cached(self._lamp, box, over, lit, key=self.zoom)

    def _lamp(self, canvas: tw.Canvas, box: Box, over: bool, lit: bool) -> None:
        top, bottom = ("#7ddc84", "#2f9a55") if lit else ("#a9a6b8", "#76738c")
        radius = box.height / 2
        canvas.draw_rect(box.corner - (0, 3), box.size, "#1c5a40" if lit else "#4a4762", radius=radius)
        canvas.draw_rect(box.corner, box.size, top, radius=radius, bottom_color=bottom)
        lamp = box.corner + (radius + 2, radius)
        canvas.draw_circle(lamp, 11, "#f4fbf7" if lit else "#5a5772")
        if lit:
            canvas.draw_polyline([lamp + (-5, 0), lamp + (-1, -4), lamp + (5, 5)], "#2f9a55", 3)
        text = (("Thinking...", "Locked in"), ("Game over", "Winner!"))[over][lit]
        place = box.centre + (10, 0)
        canvas.draw_string(
            text, place, 17 * self.zoom, "#ffffff", align="center", bold=True, shadow="#14233c88"
        )

    def _button(self, canvas: tw.Canvas, intent: Intent) -> None:
        step, timed = intent.step, math.isfinite(intent.allowed)
        box = BUTTON.grown(2 * BUTTON.holds(self.table.controls.pointer))
        share = min(intent.left / intent.allowed, 1.0) if timed else 1.0
        top, bottom = "#ffe28a", "#f5a83c"
        if step == "window":
            top, bottom = "#dcb4f4", "#a672dc"
        elif intent.left < HURRY_SECONDS:
            top, bottom = "#ffa070", "#e2503f"
        elif step == "place" or (step == "draft" and len(intent.picks) < TEAM):
            share = 0.0
        canvas.draw_rect(box.corner - (0, 5), (box.width, 36), "#5a3340", radius=18)
        canvas.draw_rect(box.corner, box.size, "#d8ccc4", radius=18, bottom_color="#aa9ca4")
        if share > 0:
            width = box.width * share
            inset = max(18 - width / 2, 0)  # so that the last of it stays inside the round end
            corner, size = box.corner + (0, inset), (width, box.height - 2 * inset)
            canvas.draw_rect(corner, size, top, radius=18, bottom_color=bottom)
        canvas.draw_rect(box.corner, box.size, "#ffffff" if step == "ready" else PAPER, radius=18, width=3)
        seconds = f"{math.ceil(intent.left)} s" if timed else ""
        small = ", ".join(filter(None, (seconds, WARNINGS.get(step))))
        caption = CAPTIONS.get(step, "Lock In")
        label(canvas, caption, box.centre + (0, 9 * bool(small)), 27, INK)
        canvas.draw_string(
            small, box.centre - (0, 18), fitted(canvas, small, 14 * self.zoom, 200), INK, align="center"
        )

    @property
    def hints(self) -> list[tuple[str, str]]:
        """Each control that matters now, and what it does."""
        table, intent, controls = self.table, self.table.intent, self.table.controls
        if intent is None:
            return []
        on_pad = control("up") in PAD_WAYS
        turner = control("aim_up") if on_pad else f"{control('turn_left')} {control('turn_right')}"
        if controls.held is not None:
            holding, back = control(CHEAT_ACTIONS[controls.held]), control("back", controls.pointing)
            hints = [(holding, "Let go on a tile"), (back, "Cancel")]
            if (cheat := controls.cheat) and cheat.toward:
                hints.insert(1, ("", "Point to a side of it") if controls.pointing else (turner, "Which way"))
            return hints
        cheating = table.room.phase in ("prepare", "window") and any(table.room.sides[intent.seat].hand)
        if intent.step == "done":
            if table.room.phase == "over":
                return []
            if table.busy:
                return [(control("confirm", controls.pointing), "Hurry")]
            return [("", f"Waiting for {NAMES[1 - intent.seat]}." + " You may still cheat." * cheating)]
        toy = TOYS[intent.in_hand].name if intent.in_hand else ""
        hints = [
            (control(action, controls.pointing), text.format(toy=toy)) for action, text in HINTS[intent.step]
        ]
        if not controls.pointing and intent.step in ("aim", "draft", "place", "return", "toy", "move"):
            pointer = control("up") if on_pad else "Arrows"
            hints.insert(0, (turner, "Aim") if intent.step == "aim" else (pointer, "Point"))
        if cheating and intent.step in ("toy", "window", "pass"):
            hints.append((" ".join(map(control, CHEAT_ACTIONS)), "Hold to cheat"))
        return hints

    def _strip(
        self, canvas: tw.Canvas, hints: tuple[tuple[str, str], ...], rim: str, foot: float, zoom: float
    ) -> None:
        def measure(zoom: float) -> list[float]:
            return [
                canvas.get_prompt_width(key, 13 * zoom, text=text)
                if key
                else canvas.get_string_width(text, 16 * zoom)
                for key, text in hints
            ]

        zoom = tw.clamp((STRIP_WIDTH - 16 * len(hints)) / sum(measure(1.0)), 1.0, zoom)
        widths = measure(zoom)
        total = sum(widths) + 16 * (len(widths) - 1)
        x = 640 - total / 2
        plaque(canvas, Box(x - 16, foot + 10, total + 32, 40), rim, 20)
        for (key, text), width in zip(hints, widths, strict=True):
            if key:
                canvas.draw_prompt(key, (x, foot + 31), 13 * zoom, text=text)
            else:
                canvas.draw_string(text, (x, foot + 30), 16 * zoom, PAPER)
            x += width + 16
