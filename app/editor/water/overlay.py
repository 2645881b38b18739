"""Shows one of the engine's overlays on the stage, with its legend in the viewport's corner."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import style
from tidewright.editor.stage import Stage
from tidewright.editor.viewport import ink
from tidewright.editor.viewport.guides import RULER
from tidewright.editor.viewport.viewport import Viewport
from tidewright.editor.workbench import Workbench
from tidewright.systems.overlays.catalog import FIELDS, OVERLAY_NAMES
from tidewright.systems.overlays.field_overlay import FieldOverlay
from tidewright.systems.overlays.overlay import Overlay
from tidewright.systems.overlays.overlays import Legend, Overlays
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme

LEGEND_SCALE, MARGIN = 0.9, RULER + 8


class _Legend(Node2D):
    """The screen's units follow the game's camera, so it undoes that to keep its place and its size."""

    overlay: Overlay
    viewport: Viewport

    def _process(self, delta: float) -> None:
        view, screen = self.viewport.view, self.get_tree().world.resource(Display).view
        self.overlay.unit = unit = LEGEND_SCALE / view.zoom / screen.scale.x
        self.position = screen.to_inner(view.to_world(view.area.position + (MARGIN, MARGIN)))
        self.scale = Vector2(unit, unit)

    def _draw(self, canvas: Canvas) -> None:
        size = _legend_size(self.overlay)
        theme.draw_panel(canvas, (0, -size.y), size, radius=8)
        canvas.draw_string(self.overlay.title(), (16, -22), 17, theme.GOLD, bold=True)
        self.overlay.draw_legend(canvas, Vector2(16, -42))


class _Overlays(Overlays):
    viewport: Viewport

    def show(self, name: str | None) -> None:
        super().show(name)
        for legend in self.find_children(Legend):
            legend.hide()
            legend.add_sibling(_Legend(overlay=self.overlay, viewport=self.viewport))


def _legend_size(overlay: Overlay) -> Vector2:
    return Vector2(overlay.WIDTH + 32, overlay.legend_height() + 50)


class StageOverlay:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor
        self.shown: str | None = None
        self._node: _Overlays | None = None
        self._unheeded = 0.0
        self.editor.hooks.staged.append(self._staged)

    def show(self, name: str | None) -> None:
        self._overlays().show(name)
        self.shown = name

    def show_next(self) -> None:
        (overlays := self._overlays()).show_next()
        self.shown = overlays.shown

    def _overlays(self) -> _Overlays:
        stage = self.editor.stage
        stage.tree.world.activate()
        stage.revision += 1
        self._node = self._node or stage.tree.root.add_child(_Overlays(viewport=self.bench.viewport))
        return self._node

    def draw_menu(self) -> None:
        for name in (None, *OVERLAY_NAMES):
            title = FIELDS[name].title if name in FIELDS else (name or "no overlay").capitalize()
            if imgui.menu_item(title, "", name == self.shown)[0]:
                self.show(name)

    def draw_readout(self) -> None:
        """A marking. The cross-section follows the pointer too."""
        if self._node is None or (overlay := self._node.overlay) is None:
            return
        stage, view, io = self.editor.stage, self.bench.viewport.view, imgui.get_io()
        legend = Rect2(view.area.position + (MARGIN, MARGIN), _legend_size(overlay) * LEGEND_SCALE)
        self.bench.viewport.uncover(legend)
        if not isinstance(overlay, FieldOverlay):
            return
        display, mouse = stage.tree.world.resource(Display), Vector2(*io.mouse_pos)
        pointer = display.view.to_inner(view.to_world(mouse)) if imgui.is_item_hovered() else None
        if pointer != display.pointer:
            display.pointer, stage.revision = pointer, stage.revision + 1
        if pointer is not None and (lines := overlay.readout()):
            ink.label(mouse + (16, -8), "\n".join(lines), style.ACCENT, (0, 1))
        if (unheeded := self._unheeded + io.delta_time * self.bench.busy) > 1:
            overlay._process(unheeded)  # the stage's frames take no time, so its range would never narrow
        self._unheeded = unheeded if unheeded <= 1 else 0.0

    def _staged(self, old: Stage | None, stage: Stage) -> None:
        self._node = None
        if self.shown:
            self.show(self.shown)
