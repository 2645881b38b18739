"""Flip-book animation."""

from __future__ import annotations

import math
from dataclasses import dataclass

from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.units import PerSecond
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.saved import saved
from tidewright.systems.animation.clock import MAX_ROUNDS, SLACK, Clocked
from tidewright.systems.render.sprites import Sprite, Sprite2D


@saved()
@dataclass
class SpriteAnimation:
    """`frames` are image files, or numbers of cells in the sprite's own sheet. `speed` is frames a second."""

    frames: list[str | int]
    speed: PerSecond[float] = 5.0
    loop: bool = True

    def __post_init__(self) -> None:
        given = self.frames
        self.frames = [] if isinstance(given, str) else list(given)
        if {type(frame) for frame in self.frames} not in ({str}, {int}):
            raise InvalidValueError(f"frames must be a list of file names or of cell numbers, not {given!r}.")
        if not (isinstance(self.speed, int | float) and 0 <= self.speed < math.inf):
            raise InvalidValueError(f"speed must be frames a second, from 0 up, not {self.speed!r}.")


class AnimatedSprite2D(Clocked, Sprite2D):
    """A sprite that plays named `SpriteAnimation`s. For a sheet, set `texture`, `hframes` and `vframes`."""

    sprite_frames: dict[str, SpriteAnimation] = {}
    autoplay: str = ""
    speed_scale: float = 1.0
    """Negative plays backwards."""

    frame_changed = Signal[()]()
    animation_changed = Signal[()]()
    animation_looped = Signal[()]()
    animation_finished = Signal[()]()

    _animation = ""
    _frame = 0
    _progress = 0.0  # through the present frame, from 0 to 1
    _speed = 1.0

    @property
    def animation(self) -> str:
        """The name of the animation that is shown; at first, the first of `sprite_frames`."""
        return self._animation or next(iter(self.sprite_frames), "")

    @animation.setter
    def animation(self, name: str) -> None:
        changed = name != self.animation
        if self._tree is not None:
            self._find(name)
        self._animation = name
        if changed:
            if self._tree is not None:
                self.frame = 0
            self.animation_changed.emit()

    @property
    def frame(self) -> int:
        """The place in the animation, from 0."""
        return self._frame

    @frame.setter
    def frame(self, frame: int) -> None:
        self._go_to(int(frame), 0.0)

    def play(self, name: str = "", custom_speed: float = 1.0, from_end: bool = False) -> None:
        """Play an animation. The present one carries on from where it is, unless it has finished."""
        name = name or self.animation
        last = len(self._find(name).frames) - 1
        backwards = custom_speed * self.speed_scale < 0
        finished = (self._frame, self._progress) == ((0, 0.0) if backwards else (last, 1.0))
        changed, self._animation, self._speed = name != self.animation, name, float(custom_speed)
        if changed or not self._running:
            self._run()
            if changed or finished:
                self._go_to(*((last, 1.0) if from_end else (0, 0.0)))
        if changed:
            self.animation_changed.emit()

    def play_backwards(self, name: str = "") -> None:
        self.play(name, -1.0, True)

    def pause(self) -> None:
        self._halt()

    def stop(self) -> None:
        """Pause, and go back to the first frame."""
        self._halt()
        self.frame = 0

    def is_playing(self) -> bool:
        return self._running

    def _find(self, name: str) -> SpriteAnimation:
        if name not in self.sprite_frames:
            hint = suggestion(name, self.sprite_frames)
            raise InvalidValueError(f"{self!r} has no animation {name!r}.{hint}")
        if not isinstance(found := self.sprite_frames[name], SpriteAnimation):
            raise InvalidValueError(f"{name!r} of {self!r} must be a tw.SpriteAnimation, not {found!r}.")
        return found

    def _autostart(self) -> None:
        if self.autoplay and not self._running:
            self.play(self.autoplay)
        self._go_to(self._frame, self._progress)

    def _go_to(self, frame: int, progress: float) -> None:
        # Outside a tree, properties are still being set in any order.
        if self._tree is not None and self.animation:
            frames = self._find(self.animation).frames
            frame = min(max(frame, 0), len(frames) - 1)
            if isinstance(image := frames[frame], str):
                self.texture = image
            elif 0 <= image < self.hframes * self.vframes:
                self.get_component(Sprite).frame = image
            else:
                sheet = f"{self.hframes}x{self.vframes}"
                raise InvalidValueError(f"{self!r}: its sheet is {sheet} cells, so it has no cell {image}.")
        changed, self._frame, self._progress = frame != self._frame, frame, progress
        if changed:
            self.frame_changed.emit()

    def _advance(self, delta: float) -> None:
        name, animation = self.animation, self._find(self.animation)
        count, change = len(animation.frames), delta * animation.speed * self._speed * self.speed_scale
        direction = 1 if change > 0 else -1
        self._progress += change
        for _ in range(MAX_ROUNDS if change else 0):
            if (self._progress < 1 - SLACK) if change > 0 else (self._progress > SLACK):
                return
            following = self._frame + direction
            if not (0 <= following < count or animation.loop):
                self._progress = float(change > 0)
                self._halt()
                self.animation_finished.emit()
                return
            self._go_to(following % count, self._progress - direction)
            if not (self._freed or 0 <= following < count):
                self.animation_looped.emit()
            if self._freed or not self._running or self.animation != name:
                return
