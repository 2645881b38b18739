"""The node that shows one overlay at a time, and the controls that choose it."""

from __future__ import annotations

from tidewright.ecs.scene.node import Node, ProcessMode
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.liquid.patch import all_liquids
from tidewright.systems.overlays.catalog import FIELDS, OF_LIQUID, OF_WATER, OVERLAY_NAMES
from tidewright.systems.overlays.collider_overlay import ColliderOverlay
from tidewright.systems.overlays.field_overlay import FieldOverlay
from tidewright.systems.overlays.force_overlay import ForceOverlay
from tidewright.systems.overlays.overlay import Overlay
from tidewright.systems.overlays.particle_overlay import ParticleOverlay
from tidewright.systems.overlays.path_overlay import PathOverlay, has_paths
from tidewright.systems.overlays.timing_overlay import TimingOverlay
from tidewright.systems.render.camera import SCREEN, CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.water.node import all_waters

LEGEND_LAYER = 900
CURSOR_SPEED = 700.0
_OTHERS: dict[str, type[Overlay]] = {
    "forces": ForceOverlay,
    "particles": ParticleOverlay,
    "colliders": ColliderOverlay,
    "paths": PathOverlay,
    "timings": TimingOverlay,
}
_CURSOR_WAYS = {"left": (-1, 0), "right": (1, 0), "down": (0, -1), "up": (0, 1)}


class Overlays(Node):
    """F3 or a pad's Back cycles. While one is shown, F4 or LB pauses, F5 or RB steps, F2 hides it."""

    cosmetic = True
    process_mode = ProcessMode.ALWAYS
    shown: str | None = None
    overlay: Overlay | None = None
    paused = False
    by_pad = False
    covered = 0.0
    """How much of the left of the screen the inspector takes."""
    step_key = "F5"
    """For the legend. In the editor, F5 plays."""
    _steps_wanted = 0
    _stick: dict[str, float] = {}

    def show(self, name: str | None) -> None:
        if name is not None and name not in OVERLAY_NAMES:
            raise InvalidValueError(f"There is no overlay {name!r}.{suggestion(name, OVERLAY_NAMES)}")
        for child in self.get_children():
            child.free()
        self.shown, self.overlay = name, None
        if name is None:
            self.paused = False
            self._stick.clear()
        else:
            overlay = FieldOverlay(field=FIELDS[name]) if name in FIELDS else _OTHERS[name]()
            self.overlay = self.add_child(overlay)
            self.add_child(CanvasLayer(layer=LEGEND_LAYER, children=[Legend(overlays=self)]))

    def offered(self) -> list[str]:
        """All but those of a fluid, or of paths, that the scene lacks."""
        tree = self.get_tree()
        unused = OF_LIQUID if not all_liquids(tree) else set() if all_waters(tree) else OF_WATER
        unused = unused if has_paths(tree) else unused | {"paths"}
        return [name for name in OVERLAY_NAMES if name not in unused]

    def show_next(self) -> None:
        """Or none after the last that is offered."""
        later, offered = OVERLAY_NAMES[(None, *OVERLAY_NAMES).index(self.shown) :], self.offered()
        self.show(next((name for name in later if name in offered), None))

    def control(self, event: ControlEvent) -> bool:
        """Act on an overlay control, and say whether it was one."""
        if event.control in ("key:f3", "pad:back"):
            if event.value:
                self.show_next()
                self.by_pad = bool(event.pad)
            return True
        if self.shown is None:
            return False
        if (way := event.control.removeprefix("pad:right_stick_")) in _CURSOR_WAYS:
            self._stick[way] = event.value
            return False
        match event.control if event.value else "":
            case "key:f2":
                self.show(None)
            case "key:f4" | "pad:left_shoulder":
                self.paused = not self.paused
            case "key:f5" | "pad:right_shoulder":
                self.step()
            case _:
                return False
        return True

    def step(self) -> None:
        """Pause, and ask for one tick."""
        self.paused, self._steps_wanted = True, self._steps_wanted + 1

    def take_steps(self) -> int:
        """How many single steps have been asked for since the last call."""
        steps, self._steps_wanted = self._steps_wanted, 0
        return steps

    def _process(self, delta: float) -> None:
        push = sum((Vector2(*_CURSOR_WAYS[way]) * amount for way, amount in self._stick.items()), Vector2())
        if push.length() > 0.2:
            display = self.get_tree().world.resource(Display)
            step = push * (push.length() * CURSOR_SPEED * delta)
            display.pointer = display.nearest((display.pointer or SCREEN / 2) + step)


class Legend(Node2D):
    """The panel that explains the overlay being shown."""

    overlays: Overlays

    def _draw(self, canvas: Canvas) -> None:
        overlays, overlay = self.overlays, self.overlays.overlay
        assert overlay is not None
        size = Vector2(overlay.WIDTH + 32, overlay.legend_height() + 84)
        corner = Vector2((SCREEN.x - size.x) / 2, SCREEN.y - 68 - size.y)
        if not overlay.over_sky():
            corner = Vector2(overlays.covered + 14, corner.y)
        theme.draw_panel(canvas, corner, size)
        top = corner + (16, size.y - 22)
        canvas.draw_string(overlay.title(), top, 17, theme.GOLD, bold=True)
        if overlays.paused:
            status = f"tick {self.get_tree().tick}"
            canvas.draw_string(status, top + (overlay.WIDTH, 0), 13, theme.SHALLOWS, align="right")
        overlay.draw_legend(canvas, top - (0, 20))
        keys = ("Back", "LB", "RB") if overlays.by_pad else ("F3", "F4", overlays.step_key, "F2")
        place = corner + (16, 22)
        texts = "Next", "Run" if overlays.paused else "Pause", "Step", "Hide"
        for key, text in zip(keys, texts, strict=False):
            place += (canvas.draw_prompt(key, place, 11, text=text) + 14, 0)
        overlay.draw_cursor(canvas)
