"""The base of the interface: a rectangle on the screen with anchors, a minimum size, a theme and focus."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, Literal

from tidewright.ecs.scene.internal import ancestors, parent_of, tree_of, tree_order, walk
from tidewright.ecs.scene.node import Node, ProcessMode
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.signal import Signal, emit
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, StateError
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.transform import Transform
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.display_only import check_display_only
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.translation.server import is_simulating
from tidewright.systems.ui.checks import checked, checked_properties
from tidewright.systems.ui.clipping import clipped
from tidewright.systems.ui.gui import HANDLER, Gui, gui_of
from tidewright.systems.ui.theme import Palette, Theme, palette_of

FocusMode = Literal["none", "all"]
MouseFilter = Literal["stop", "ignore"]
SizeFlags = Literal["fill", "expand_fill", "shrink_begin", "shrink_center", "shrink_end"]
Preset = Literal[
    "", "top_left", "center_top", "top_right", "center_left", "center", "center_right", "bottom_left",
    "center_bottom", "bottom_right", "left_wide", "right_wide", "top_wide", "bottom_wide", "full_rect",
]  # fmt: skip
_ANCHORS = ("anchor_left", "anchor_bottom", "anchor_right", "anchor_top")
_PRESETS: dict[Preset, tuple[float, float, float, float]] = {
    "top_left": (0, 1, 0, 1), "center_top": (0.5, 1, 0.5, 1), "top_right": (1, 1, 1, 1),
    "center_left": (0, 0.5, 0, 0.5), "center": (0.5, 0.5, 0.5, 0.5), "center_right": (1, 0.5, 1, 0.5),
    "bottom_left": (0, 0, 0, 0), "center_bottom": (0.5, 0, 0.5, 0), "bottom_right": (1, 0, 1, 0),
    "left_wide": (0, 0, 0, 1), "right_wide": (1, 0, 1, 1), "top_wide": (0, 1, 1, 1),
    "bottom_wide": (0, 0, 1, 0), "full_rect": (0, 0, 1, 1),
}  # fmt: skip
_UNSET = object()
_MOST_MAGNIFIED = 8


class _Place(Forwarded[Vector2, Point]):
    """A control's position, which the simulation may not always read."""

    def __get__(self, node: Any, owner: Any = None) -> Any:
        if node is not None:
            node._check_position_read()
        return super().__get__(node, owner)


class Control(Node2D):
    """A rectangle beneath a `CanvasLayer`, in screen units (1280x720, y up) from its lower-left corner.

    A container places its children. Any other control is placed by its anchors or, with none, by `position`.
    Controls are cosmetic: they change the simulation only through an `action`.
    """

    cosmetic = True
    process_mode = ProcessMode.ALWAYS

    anchor_left: float = 0.0
    """Where an edge is fixed, as a share of the parent from its left or bottom."""
    anchor_right: float = 0.0
    anchor_bottom: float = 0.0
    anchor_top: float = 0.0
    anchor_margin: float = 0.0
    """How far inside the parent's edges the anchors are measured."""
    offset_left: float = 0.0
    """From an anchor to its edge, rightwards or upwards."""
    offset_right: float = 0.0
    offset_bottom: float = 0.0
    offset_top: float = 0.0
    custom_minimum_size: Point = Vector2()
    size_flags_horizontal: SizeFlags = "fill"
    """How it uses its place in a container. "expand_fill" also claims the container's spare room."""
    size_flags_vertical: SizeFlags = "fill"
    size_flags_stretch_ratio: float = 1.0
    focus_mode: FocusMode = "none"
    mouse_filter: MouseFilter = "ignore"
    """Whether clicks on it are kept from what is behind, the game included."""
    theme: Theme | None = None
    """None takes the parent control's."""
    auto_translate_mode: Literal["inherit", "always", "disabled"] = "inherit"
    """Whether its text, and that of the controls within it, is looked up in the game's translations."""

    focus_entered = Signal[()]()
    focus_exited = Signal[()]()
    mouse_entered = Signal[()]()
    mouse_exited = Signal[()]()

    _size = _wanted_size = _minimum = Vector2()
    _palette: Palette = palette_of(None)
    position = _Place(Transform.position)
    """Its lower left corner, from its parent's."""
    _window: Rect2 | None = None
    """The part of its own plane that the scroll containers above it show."""
    _screen_corner: Vector2 | None = None
    """If it is anchored at the bottom left, by name: where that corner of the screen last was."""
    _modal = False
    """Whether it keeps focus from the controls behind it."""
    _was_moved = False
    """By an anchor or a container."""
    _read_by_simulation = False
    """Whether its layout has been. Its text then ignores the player's Text size, or replays would differ."""
    _only_drawn: tuple[str, ...] = ("modulate",)
    """The properties on which no layout depends."""
    _takes_text = False
    _focus_on_click = False

    def __init_subclass__(cls, **options: Any) -> None:
        if "_draw" in vars(cls):
            cls._draw = _within_window(vars(cls)["_draw"])  # type: ignore[attr-defined]
        super().__init_subclass__(**options)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
            return
        if name == "cosmetic" and not value:
            raise InvalidValueError(f"{self!r} is a control, and controls are always cosmetic.")
        kind: type = type(self)
        if base := checked_properties(kind).get(name):
            value = checked(self, base, name, value)
            before = vars(self).get(name, _UNSET)
            if before == value and getattr(before, "recipe", None) == getattr(value, "recipe", None):
                return
        unchanged = name == "visible" and value == self.visible
        super().__setattr__(name, value)
        if not (unchanged or name in self._only_drawn):
            self._invalidate()

    @property
    def size(self) -> Vector2:
        """Never less than the minimum size. A container, or anchors that are apart, decide it instead."""
        if self._tree is None:
            return self._wanted_size
        self._check_place("size")
        self._gui.lay_out()
        self._check_measured("size")
        return self._size

    @size.setter
    def size(self, size: Point) -> None:
        self._wanted_size = checked(self, Control, "size", size)

    @property
    def anchors_preset(self) -> Preset:
        """Sets all four anchors by name, such as "top_right" or "full_rect". It is "" if they fit no name."""
        anchors = tuple(getattr(self, name) for name in _ANCHORS)
        return next((name for name, values in _PRESETS.items() if values == anchors), "")

    @anchors_preset.setter
    def anchors_preset(self, preset: Preset) -> None:
        if checked(self, Control, "anchors_preset", preset):
            for name, value in zip(_ANCHORS, _PRESETS[preset], strict=True):
                setattr(self, name, value)
            self._screen_corner = self._screen_corner or Vector2()

    def get_global_rect(self) -> Rect2:
        """Where it is in its layer, as if it were not rotated."""
        size = self.size  # first, as it brings the layout up to date
        return Rect2(self.global_position, size * global_pose(self).scale)

    def is_visible_in_tree(self) -> bool:
        family = (self, *ancestors(self))
        return self._tree is not None and all(
            getattr(node, "visible", True) for node in family if isinstance(node, Node2D | CanvasLayer)
        )

    def grab_focus(self) -> None:
        """Take the arrows, Enter and the pad, until it is hidden, freed or calls `release_focus`."""
        if self.focus_mode == "none":
            raise InvalidValueError(f'{self!r} cannot take focus while its focus_mode is "none".')
        self._gui.set_focus(self)
        self._gui.borrowed = False

    def release_focus(self) -> None:
        if self._focused:
            self._gui.set_focus(None)

    def has_focus(self) -> bool:
        self._check_read("focus")
        return self._focused and self._usable()

    def move_child(self, child: Node, index: int) -> None:
        super().move_child(child, index)
        self._invalidate()

    def _get_minimum_size(self) -> Point:
        """Override it to give a control of your own its natural size."""
        return Vector2()

    def _check_measured(self, what: str) -> None:
        """Any text that is laid out with it may be of another size on another machine."""
        if is_simulating(self._tree) and not self._gui._laying_out:
            *_, top = self._lineage()
            if any(one._text_varies() for one in walk(top) if isinstance(one, Control)):
                raise StateError(
                    f"The {what} of {self!r} depends on the player's language and fonts, so the simulation "
                    "cannot read it. Place it with anchors or a container, or read it in _process."
                )
            if not top._read_by_simulation:
                top._read_by_simulation = True
                top._invalidate()
                self._gui.lay_out()

    def _text_varies(self) -> bool:
        return False

    # What the Gui calls. Points are in the control's own units.

    def _command(self, name: str) -> bool:
        """Act on a direction, "cancel", a turn of the wheel or another control; say whether it was used."""
        return False

    def _press(self, point: Vector2 | None) -> None:
        """The mouse went down on it or, with no point, Enter or A did."""

    def _drag(self, point: Vector2) -> None:
        """The mouse moved after `_press`."""

    def _release(self, completed: bool) -> None:
        """Follows each `_press`. It is not completed if the mouse left, or the control was taken away."""

    def _type(self, text: str) -> None:
        """Characters were typed while it had focus."""

    def _reveal(self, control: Control) -> None:
        """A descendant took focus."""

    def _usable(self) -> bool:
        return self.is_visible_in_tree() and self.can_process() and not getattr(self, "disabled", False)

    # Layout: minimum sizes pass up, then rectangles pass down.

    def _lay_out(self) -> None:
        tree = self.get_tree()
        screen = tree.world.resource(Display).screen
        self._measure(None, 1.0 if self._read_by_simulation else tree.text_scale, screen.size)
        self._anchor(screen)
        self._set_window(None)

    def _measure(self, theme: Theme | None, scale: float, room: Point = (0, 0)) -> None:
        """Text grows by `scale`, or by less if that would take it past the `size` that it was given."""
        theme = self.theme or theme
        self._palette = palette_of(theme, scale)
        for child in self._shown_children():
            child._measure(theme, scale)
        self._minimum = Vector2(*map(max, self._get_minimum_size(), self.custom_minimum_size))
        if scale > 1:
            limits = (wanted or most for wanted, most in zip(self._wanted_size, room, strict=True))
            if any(0 < limit < least for limit, least in zip(limits, self._minimum, strict=True)):
                self._measure(theme, max(round(scale - 0.1, 2), 1.0), room)

    def _is_anchored(self) -> bool:
        offsets = self.offset_left, self.offset_bottom, self.offset_right, self.offset_top
        return any((self.anchor_margin, *offsets, *(getattr(self, name) for name in _ANCHORS)))

    def _anchor(self, outer: Rect2) -> None:
        anchors = [getattr(self, name) for name in _ANCHORS]
        offsets = self.offset_left, self.offset_bottom, self.offset_right, self.offset_top
        margin, corner, size = self.anchor_margin, [], []
        for axis in (0, 1):
            start, room = outer.position[axis] + margin, outer.size[axis] - 2 * margin
            low, high = (start + anchors[edge] * room + offsets[edge] for edge in (axis, axis + 2))
            stretched = anchors[axis] != anchors[axis + 2]
            size.append(max(high - low, self._minimum[axis], 0.0 if stretched else self._wanted_size[axis]))
            # It grows away from the edge to which it is anchored.
            corner.append(low - (size[axis] - high + low) * (anchors[axis] + anchors[axis + 2]) / 2)
        anchored = self._is_anchored()
        position = Vector2(*corner) if anchored else self.position
        if not anchored and self._screen_corner is not None:
            position, self._screen_corner = position + (outer.position - self._screen_corner), outer.position
        self._place(position, Vector2(*size))

    def _place(self, position: Vector2, size: Vector2) -> None:
        transform = self.get_component(Transform)
        if not self._was_moved and position != transform.position:
            self._was_moved = True
        transform.position, self._size = position, size
        self._arrange()

    def _arrange(self) -> None:
        for child in self._shown_children():
            child._anchor(Rect2(Vector2(), self._size))

    def _set_window(self, window: Rect2 | None) -> None:
        self._window = window
        inner = self._window_of_children()
        for child in self._shown_children():
            child._set_window(inner and Rect2(inner.position - child.position, inner.size))

    def _window_of_children(self) -> Rect2 | None:
        return self._window

    def _invalidate(self) -> None:
        if self._tree is not None:
            self._gui.invalidate([*self._lineage()][-1])

    def _shown_children(self) -> list[Control]:
        return [one for one in self._ranked if isinstance(one, Control) and tree_of(one) and one.visible]

    def _lineage(self) -> Iterator[Control]:
        """Itself, then each control that directly holds the last."""
        node: Node | None = self
        while isinstance(node, Control):
            yield node
            node = parent_of(node)

    # Its place on the screen.

    def _layer(self) -> CanvasLayer | None:
        return next((node for node in ancestors(self) if isinstance(node, CanvasLayer)), None)

    def _depth(self) -> tuple[int, int, list[int]]:
        """Sorts controls from back to front."""
        layer = self._layer()
        return layer.layer if layer else 0, sum(one.z_index for one in self._lineage()), tree_order(self)

    def _from_screen(self, point: Vector2) -> Vector2:
        view = self.get_tree().world.resource(Display).view
        return self.to_local(point if self._layer() else view.to_outer(point))

    def _to_screen(self, point: Point) -> Vector2:
        view = self.get_tree().world.resource(Display).view
        return self.to_global(point) if self._layer() else view.to_inner(self.to_global(point))

    def _covers(self, point: Vector2) -> bool:
        local = self._from_screen(point)
        in_window = not self._window or self._window.has_point(local)
        return in_window and Rect2(Vector2(), self._size).has_point(local)

    @property
    def _gui(self) -> Gui:
        return gui_of(self.get_tree())

    @property
    def _focused(self) -> bool:
        return self._tree is not None and self._gui.focus is self

    @property
    def _hovered(self) -> bool:
        return self._gui.hovered is self

    def _emit(self, signal: str, *args: object) -> None:
        with guard.read_only(HANDLER):
            emit(self, signal, *args)

    def _check_read(self, what: str) -> None:
        if self._tree is not None and self._tree.stepping:
            remedy = "Give the control an action, and read that with tw.Input"
            check_display_only(self._tree, f"The {what} of {self!r}", remedy)

    def _check_position_read(self) -> None:
        self._check_place("position")
        if self._was_moved and not guard.reason:  # layout has chosen it, so it tells of the size of text
            self._check_measured("position")

    def _check_place(self, what: str) -> None:
        """Anchors to an expanded screen follow the window."""
        tree = self._tree
        if tree is None or not tree.stepping or not tree.world.resource(Display).expands:
            return
        *_, top = self._lineage()
        anchored = top._screen_corner is not None or top._is_anchored()
        if anchored and not self._gui._laying_out:
            remedy = "It follows the window's shape, so read it in _process or _draw"
            check_display_only(tree, f"The {what} of {self!r}", remedy)

    def _attached(self) -> None:
        super()._attached()
        self._gui.controls[self] = None
        self._invalidate()

    def _detaching(self) -> None:
        self._invalidate()
        self._gui.forget(self)


def _is_in_metres(control: Control, canvas: Canvas) -> bool:
    """The editor's zoom does not count."""
    display = control.get_tree().world.resource(Display)
    zoom = display.screen.size.y / display.drawn.size.y
    return control._layer() is None and canvas.pixels_per_unit > _MOST_MAGNIFIED * max(zoom, 1.0)


def _within_window(draw: Callable[[Any, Canvas], None]) -> Callable[[Any, Canvas], None]:
    @functools.wraps(draw)
    def wrapper(control: Control, canvas: Canvas) -> None:
        if canvas.pixels_per_unit > _MOST_MAGNIFIED and _is_in_metres(control, canvas):
            raise InvalidValueError(
                f"{control!r} would be drawn in metres. Put it beneath a tw.CanvasLayer, or scale it down."
            )
        if (window := control._window) is None:
            draw(control, canvas)
        elif min(window.intersection(Rect2(Vector2(), control._size)).size) > 0:
            with clipped(canvas, window):
                draw(control, canvas)

    return wrapper
