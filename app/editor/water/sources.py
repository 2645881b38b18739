"""Places, moves and removes a water's springs and drains, and a liquid's taps and drains."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from imgui_bundle import imgui

from tidewright.ecs.files.text import SceneError
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.files.toml_patch import Table
from tidewright.editor.gui import gestures, style
from tidewright.editor.gui.widgets import icon_button
from tidewright.editor.stage import Stage
from tidewright.editor.structure.edits import add_node, delete
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.view import View
from tidewright.editor.viewport.viewport import Pointer
from tidewright.editor.water import marks
from tidewright.editor.water.edges import draw_side, nearest_side, set_edges, usual_edge
from tidewright.editor.water.fluids import Fluid, fluid_at, path_of, placed, setting, tidy, upright, written
from tidewright.editor.workbench import Workbench
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.plumbing import DRAINS, TAPS, LiquidDrain2D, LiquidTap2D
from tidewright.systems.water.authoring import bed_and_depth, cell_at
from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver import Source

Fitting = LiquidTap2D | LiquidDrain2D


class Spot(NamedTuple):
    """One of a water's `sources`, or else a tap or a drain, which has no `number`."""

    node: Water2D | Fitting
    number: int | None
    place: Vector2
    radius: float
    rate: float | None
    """Negative for a drain, and None for one that takes all that comes."""

    @property
    def drains(self) -> bool:
        return self.rate is None or self.rate < 0


def spots_of(stage: Stage) -> Iterator[Spot]:
    for water in upright(stage, Water2D):
        for index, source in enumerate(water.sources):
            x, y = source.position
            y = bed_and_depth(water, *cell_at(water, x, y))[0] if water.side_view else y
            yield Spot(water, index, water.global_position + (x, y), source.radius, source.rate)
    for tap in stage.tree.get_nodes_in_group(TAPS):
        yield Spot(tap, None, tap.global_position, 0.0, tap.rate)
    for drain in stage.tree.get_nodes_in_group(DRAINS):
        yield Spot(drain, None, drain.global_position, drain.radius, -drain.rate if drain.rate else None)


def draw_spot(view: View, spot: Spot, lit: bool = False) -> None:
    place, color = view.to_window(spot.place), style.ERROR if spot.drains else style.WATER
    if not view.area.grow(marks.BADGE + spot.radius * view.zoom).has_point(place):
        return
    if spot.radius * view.zoom > marks.BADGE + 2:
        ink.circle(place, spot.radius * view.zoom, color.with_alpha(0.8), 1)
    if is_tap := isinstance(spot.node, LiquidTap2D):
        way = Vector2(0, 1).rotated(-spot.node.global_rotation)
        ink.stroke([place + way * marks.BADGE, place + way * (marks.BADGE + 12)], color, 2)
    marks.badge(
        place, "arrows-to-circle" if spot.drains else "faucet-drip" if is_tap else "droplet", color, lit
    )


class Sources(marks.WaterTool):
    name, icon, keys = "Sources", "faucet-drip", "7"
    help = (
        "Click to place a source, a drain or a wave maker. Drag one to move it, and right-click to remove it."
    )
    KINDS = {
        "Source": "A spring in a water, or a tap over a liquid",
        "Drain": "It takes water or liquid away",
        "Waves": "A wave maker, on the water's nearest side",
    }

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.kind, self.rate, self.radius = "Source", 1.5, 1.0
        self._chosen: tuple[NodePath | None, int | None] | None = None
        self._held: Vector2 | None = None  # from the pointer to the marker
        self._moved = False
        self._fields = marks.Fields()

    def chosen(self) -> Spot | None:
        spots, paths = spots_of(self.editor.stage), self.editor.stage.paths
        return next((one for one in spots if (paths.get(one.node), one.number) == self._chosen), None)

    def draw_options(self) -> None:
        if spot := self.chosen():
            self._draw_chosen(spot)
            return
        self.kind = marks.choice(self.kind, self.KINDS)
        if self.kind != "Waves":
            self.rate = marks.number("Rate", self.rate, 0.01, 1e4, "m³/s", "Of the next one that you place")
            self.radius = marks.number(
                "Radius", self.radius, 0.05, 1e3, "m", "Of the next one that you place"
            )

    def _draw_chosen(self, spot: Spot) -> None:
        fields = [("rate", abs(spot.rate or 0), "m³/s")]
        if not isinstance(spot.node, LiquidTap2D):
            fields.append(("radius", spot.radius, "m"))
        for name, present, unit in fields:
            value = self._fields.number(name.title(), present, 0.01, 1e4, unit, "Of the chosen one")
            if value is not None:
                negative = name == "rate" and spot.drains and spot.number is not None
                self._write(spot, f"Set the {name}", name, tidy(-value if negative else value, 3))
                return
        if icon_button("trash-can", "Remove", "Delete, or right-click its marker"):
            self._remove(spot)
        imgui.same_line(0, 2)
        if icon_button("check", "Done", "Back to placing (Esc)"):
            self._chosen = None

    def update(self, pointer: Pointer) -> None:
        view, spots = self.view, list(spots_of(self.editor.stage))
        near = (
            one for one in spots if view.to_window(one.place).distance_to(pointer.window) <= marks.BADGE + 2
        )
        hovered, chosen = next(near, None) if pointer.over else None, self.chosen()
        for spot in filter(None, (hovered, chosen)):
            draw_spot(view, spot, lit=True)
        if gestures.is_cancelled() or (self._held is not None and chosen is None):
            self.put_down()
        elif chosen and self._held is not None:
            self._drag(chosen, self._held, pointer)
        elif (
            (target := hovered or chosen)
            and (hovered or imgui.is_window_focused())
            and gestures.is_deleting()
        ):
            self._remove(target)
        elif not (pointer.over and self.bench.is_editing()):
            return
        elif hovered:
            rate = "all that comes" if hovered.rate is None else f"{abs(hovered.rate):g} m³/s"
            ink.note(pointer.window, f"{'Takes' if hovered.drains else 'Gives'} {rate}")
            if pointer.pressed:
                self._chosen = path_of(self.editor, hovered.node), hovered.number
                self._held, self._moved = hovered.place - pointer.world, False
            elif gestures.is_right_click():
                self._remove(hovered)
        elif pointer.pressed and chosen:
            self._chosen = None
        elif not chosen:
            self._offer(pointer)

    def put_down(self) -> None:
        moved, self._chosen, self._held, self._moved = self._moved, None, None, False
        if moved:
            self.editor.restage()

    def _offer(self, pointer: Pointer) -> None:
        fluid: Fluid | None = fluid_at(self.editor, pointer.world, Water2D, Liquid2D)
        if fluid is None or (self.kind == "Waves" and not isinstance(fluid, Water2D)):
            ink.note(pointer.window, "There is no water here", style.DIM)
        elif self.kind == "Waves" and isinstance(fluid, Water2D):
            side = nearest_side(fluid, pointer.world)
            draw_side(self.view, side, lit=True)
            if pointer.pressed:
                set_edges(self.editor, fluid, "Add a wave maker", {side.name: usual_edge("Waves", side)})
        else:
            ink.circle(pointer.window, self.radius * self.view.zoom, style.ACCENT)
            if pointer.pressed:
                self._add(fluid, pointer.world)

    def _add(self, fluid: Fluid, point: Vector2) -> None:
        editor, drains = self.editor, self.kind == "Drain"
        if isinstance(fluid, Water2D):
            rate = tidy(-self.rate if drains else self.rate, 3)
            source = {"position": _within(fluid, point), "rate": rate, "radius": tidy(self.radius)}
            sources = [*written(editor, fluid, "sources"), source]
            editor.set_values(f"Add a {self.kind.lower()}", [setting(editor, fluid, "sources", sources)])
            return
        keys: Table = {"type": "LiquidDrain2D" if drains else "LiquidTap2D", "position": placed(fluid, point)}
        keys |= {"rate": tidy(self.rate, 3)} | ({"radius": tidy(self.radius)} if drains else {})
        add_node(editor, path_of(editor, fluid), "Drain" if drains else "Tap", keys)

    def _drag(self, spot: Spot, offset: Vector2, pointer: Pointer) -> None:
        node, stage, point = spot.node, self.editor.stage, pointer.world + offset
        self._moved |= imgui.is_mouse_dragging(0, gestures.SLACK)
        position = _within(node, point) if isinstance(node, Water2D) else placed(node.get_parent(), point)
        if self._moved and pointer.down and isinstance(node, Water2D) and spot.number is not None:
            sources = list(node.sources)
            sources[spot.number] = Source((position[0], position[1]), spot.rate or 0.0, spot.radius)
            node.sources, stage.revision = tuple(sources), stage.revision + 1
        elif self._moved and pointer.down:
            stage.preview(stage.paths[node], "position", position)
        elif self._moved:
            try:
                self._write(spot, "Move a drain" if spot.drains else "Move a source", "position", position)
            finally:
                self.put_down()
        elif not pointer.down:
            self._held = None

    def _write(self, spot: Spot, label: str, name: str, raw: Any) -> None:
        if spot.number is not None:
            sources = self._listed(spot)
            sources[spot.number] = sources[spot.number] | {name: raw}
            name, raw = "sources", sources
        self.editor.set_values(label, [setting(self.editor, spot.node, name, raw)])
        self._moved = False

    def _listed(self, spot: Spot) -> list[Any]:
        sources = list(written(self.editor, spot.node, "sources"))
        if not isinstance(spot.node, Water2D) or len(sources) != len(spot.node.sources):
            raise SceneError(f"A script sets {spot.node.name}'s sources as it enters the tree.")
        return sources

    def _remove(self, spot: Spot) -> None:
        editor, self._chosen = self.editor, None
        if spot.number is None:
            delete(editor, [path_of(editor, spot.node)])
            return
        sources = self._listed(spot)
        del sources[spot.number]
        label = "Remove a drain" if spot.drains else "Remove a source"
        editor.set_values(label, [setting(editor, spot.node, "sources", sources)])


def _within(water: Water2D, point: Vector2) -> list[float]:
    x, y = point - water.global_position
    return [tidy(clamp(x, 0, water.size[0])), 0 if water.side_view else tidy(clamp(y, 0, water.size[1]))]
