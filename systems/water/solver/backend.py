"""What `Water` asks of a back end: to keep the layers and to step them."""

from typing import Protocol

from tidewright.systems.water.solver.grid import F32, Cells, Mask, Names, Rectangle
from tidewright.systems.water.solver.passes import Passes
from tidewright.systems.water.solver.strips import Modes
from tidewright.systems.water.solver.uniforms import StepUniforms


class Backend(Protocol):
    """Layers are named in `grid.LAYERS`, and pass as float32 arrays (channels, cells).

    Two more have one channel: `displaced`, how much of each depth is hulls, and `deepest`, what it has been.
    """

    @property
    def passes(self) -> Passes: ...

    def has(self, layer: str) -> bool: ...

    def read(self, layer: str) -> F32:
        """The whole layer. The caller must neither change nor keep it."""

    def write(self, layer: str, values: F32 | None) -> None:
        """Create or replace a layer, or drop it."""

    def take(self, layer: str, cells: Cells) -> F32:
        """A copy of some cells, in one read."""

    def put(self, layer: str, cells: Cells, values: F32, first: int = 0) -> None:
        """Replace some cells, none of them twice. The values are for the channels from the `first`."""

    def schedule(self, modes: Modes) -> None:
        """From now on, step only these tiles. Until this is called, it steps the whole grid."""

    def step(self, uniforms: StepUniforms, count: int, incoming: F32 | None) -> None:
        """`incoming` is the wave makers' height (m) at each cell along each side, as (length, 4)."""

    def fastest_signal(self, changed: Mask | None = None) -> float:
        """The speed (m/s) that limits the step. Only the `changed` tiles need be looked at again."""

    def bind(self, layers: Names, first_unit: int, wanted: Rectangle, changed: Mask) -> Rectangle:
        """Bind layers to consecutive texture units. Returns the cells that they hold: those wanted, or more.

        A missing layer reads as zero. `changed` has the tiles stepped or edited since the last call.
        """

    def release(self) -> None: ...
