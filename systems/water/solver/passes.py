"""What is done to the water between steps, and asked of it, where its layers lie.

`gl_passes.py` runs the shaders of shaders/water/coupling, and `twin_passes.py` their twins, to the same bits.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.water.solver.grid import F32, Cells, Mask, Rectangle


class Later:
    """Rows of four numbers that may still be on the GPU. They all come back together, when one is wanted."""

    def __init__(self, values: F32 | None, fetch: Callable[[], None] | None = None) -> None:
        self.values, self._fetch = values, fetch

    def get(self) -> F32:
        if self.values is None and self._fetch is not None:
            self._fetch()
        assert self.values is not None
        return self.values


class Disc(NamedTuple):
    """As the uniforms of disc.glsl, but that the box counts real cells."""

    box: tuple[int, int, int, int]
    placing: tuple[float, float, float]
    amounts: tuple[float, float, float, float]


class Laying(NamedTuple):
    """One tick's loads. `blots.py` describes the arrays."""

    marks: Any
    stamps: Any
    spots: Any
    boxes: Any  # round the marks, then the spots, then whatever else is displaced
    tick: tuple[float, float, float]  # as in feel.glsl


class Passes(Protocol):
    """Only `get_answers` waits for the GPU."""

    def sample(self, places: F32) -> Later:
        """Two rows for each of `sampling.locate`'s: level, depth, bed and ice; velocity and slope."""

    def fastest(self, changed: Mask | None) -> Later:
        """One row, whose third number is the speed (m/s) that limits the step."""

    def highest(self) -> Later:
        """One row, whose third number is the greatest height of the surface."""

    def awash(self, cells: Cells, depth: float) -> Later:
        """Whether each is this deep, as 16 bits to a number."""

    def unrest(self, tiles: Cells) -> Later:
        """A number for each of these tiles, as unrest.glsl describes."""

    def mark_high_water(self, box: Rectangle) -> None: ...

    def round_moving(self, box: Rectangle) -> None: ...

    def edit_disc(self, kind: int, disc: Disc) -> Later | None:
        """The first number of a drain's row is the sum of the depths that it took."""

    def spread(self, kind: int, table: F32, boxes: Any) -> None: ...

    def immerse(self, hulls: Immersion, places: F32 | None) -> Later:
        """Seven rows for each hull: its `Sums`. What its probes found is kept for `lay`."""

    def lay(self, job: Laying) -> tuple[F32, Later]:
        """The bins that it worked on, and the rows of held.glsl. The answers are kept for `immerse`."""

    def get_answers(self, count: int) -> F32:
        """The rows of answer.glsl."""

    def set_answers(self, rows: F32) -> None: ...
