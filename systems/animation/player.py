"""The node that plays animations."""

from __future__ import annotations

from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.animation.animation import Animation
from tidewright.systems.animation.clock import MAX_ROUNDS, SLACK, Clocked, seconds, write_guard


class AnimationPlayer(Clocked):
    """Plays named `Animation`s on the nodes around it."""

    animations: dict[str, Animation] = {}
    autoplay: str = ""
    root_node: str = ".."
    """Where the tracks' paths start."""
    speed_scale: float = 1.0
    """Negative plays backwards."""

    animation_started = Signal[str]()
    animation_finished = Signal[str]()
    """Never emitted by an animation that loops."""
    animation_changed = Signal[str, str]()
    """Carries the old and new names when a queued animation starts."""

    _name_played = ""
    _queue: list[str] = []
    _position = 0.0
    _speed = 1.0
    _returning = False  # on the way back of a ping-pong
    _fresh = False  # whether the calls at the present position are still to be made
    _jumps = 0  # tells `_advance` that a callback has played, stopped or sought

    @property
    def current_animation(self) -> str:
        """The name of what is playing, or ""."""
        return self._name_played if self._running else ""

    @property
    def current_animation_position(self) -> float:
        """In seconds."""
        return self._position

    @property
    def current_animation_length(self) -> float:
        """In seconds."""
        return self._find(self._name_played)._length()

    def play(self, name: str = "", *, custom_speed: float = 1.0, from_end: bool = False) -> None:
        """Start an animation and empty the queue. One that is playing or paused carries on from there."""
        self._start(name or self._name_played, custom_speed, from_end, [])

    def play_backwards(self, name: str = "") -> None:
        self.play(name, custom_speed=-1.0, from_end=True)

    def queue(self, name: str) -> None:
        """Play `name` when those before it have finished."""
        if self._running:
            self._check(name)
            self._queue = [*self._queue, name]
        else:
            self.play(name)

    def get_queue(self) -> list[str]:
        return list(self._queue)

    def clear_queue(self) -> None:
        self._queue = []

    def pause(self) -> None:
        self._halt()

    def stop(self, keep_state: bool = False) -> None:
        """Stop, empty the queue and rewind. Unless `keep_state`, the nodes go back to the start too."""
        self._halt()
        self._queue, self._position, self._jumps = [], 0.0, self._jumps + 1
        if self._name_played and not keep_state:
            self._pose()

    def seek(self, position: float, update: bool = False) -> None:
        """Jump to a time in seconds, skipping the calls between. `update` poses the nodes at once."""
        self._position = min(seconds(position, "The position to seek"), self.current_animation_length)
        self._fresh, self._jumps = True, self._jumps + 1
        if update:
            self._pose()

    def is_playing(self) -> bool:
        return self._running

    def _autostart(self) -> None:
        if self.autoplay and not self._running:
            self.play(self.autoplay)

    def _find(self, name: str) -> Animation:
        if name not in self.animations:
            raise InvalidValueError(f"{self!r} has no animation {name!r}.{suggestion(name, self.animations)}")
        if not isinstance(animation := self.animations[name], Animation):
            raise InvalidValueError(f"{name!r} of {self!r} must be a tw.Animation, not {animation!r}.")
        return animation

    def _check(self, name: str) -> Animation:
        animation = self._find(name)
        try:
            root = self.get_node(self.root_node)
            for track in animation.tracks:
                track._check(root)
            for call in animation.calls:
                call._check(root)
        except InvalidValueError as error:
            raise InvalidValueError(f"The animation {name!r} of {self!r} cannot play: {error}") from None
        return animation

    def _start(self, name: str, speed: float, from_end: bool, queue: list[str]) -> None:
        same = name == self._name_played
        if same and self._running:
            self._speed, self._queue = float(speed), queue
            return
        length = self._check(name)._length()
        self._name_played, self._speed, self._queue = name, float(speed), queue
        if not (same and 0 < self._position < length):
            self._position, self._fresh, self._returning = length if from_end else 0.0, True, False
        self._jumps += 1
        self._run()
        self._pose()
        self.animation_started.emit(name)

    def _pose(self) -> None:
        animation, root = self._find(self._name_played), self.get_node(self.root_node)
        period = animation._length() if animation.loop_mode == "linear" else None
        with write_guard(self):
            for track in animation.tracks:
                track._apply(root, self._position, period)

    def _advance(self, delta: float) -> None:
        animation, speed = self._find(self._name_played), self._speed * self.speed_scale
        length, left = animation._length(), abs(delta * speed)
        for _ in range(MAX_ROUNDS if left else 0):
            forwards = (speed > 0) != self._returning
            before, end = self._position, length if forwards else 0.0
            arrives = abs(end - before) <= left + SLACK
            self._position = end if arrives else before + (left if forwards else -left)
            self._pose()
            if not self._make_calls(animation, before, 1 if forwards else -1) or not arrives:
                return
            left = max(left - abs(end - before), 0.0)
            if animation.loop_mode == "linear":
                self._position, self._fresh = length - end, True
            elif animation.loop_mode == "pingpong":
                self._returning = not self._returning
            else:
                self._finish()
                return

    def _make_calls(self, animation: Animation, before: float, direction: int) -> bool:
        """Call what was passed since `before`. Returns whether the same playback is still going."""
        nearest = -SLACK if self._fresh else SLACK
        furthest, jumps, self._fresh = abs(self._position - before) + SLACK, self._jumps, False
        due = sorted(
            ((time - before) * direction, index)
            for index, call in enumerate(animation.calls)
            for time in call.times
            if nearest < (time - before) * direction <= furthest
        )
        for _, index in due:
            animation.calls[index]._call(self.get_node(self.root_node))
            if self._freed or self._tree is None or self._jumps != jumps:
                return False
        return self._running

    def _finish(self) -> None:
        name, queue = self._name_played, self._queue
        self._halt()
        if queue:
            self._start(queue[0], 1.0, False, queue[1:])
            if not self._freed:
                self.animation_changed.emit(name, queue[0])
        if not self._freed:
            self.animation_finished.emit(name)
