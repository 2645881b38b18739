"""One fluid's hulls in one tick, ready for the forces on them to be summed."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.systems.gpu.scalars import Float
from tidewright.systems.physics.kernels.posing import place_probes
from tidewright.systems.physics.kernels.sum_records import Probe, Sums
from tidewright.systems.physics.kernels.summing import sum_hulls
from tidewright.systems.physics.kernels.wetting import Edge


class Immersion(NamedTuple):
    """kernels/sum_records.py describes the rows."""

    poses: Any  # in the order of their entities
    berths: Any
    texels: Any  # of the outlines. The array is replaced, and never changed.
    probes: int
    side_view: bool
    rest_level: Float
    per_delta: Float

    def points(self) -> Floats:
        """Where the probes are: a row of x and a row of y, from the fluid's origin."""
        points: Any = np.empty((2, self.probes))
        place_probes(self.poses, self.berths, self.texels, self.side_view, points)
        return np.asarray(points)

    def sum_on_cpu(self, samples: Any, answers: Any) -> tuple[Any, Any]:
        """From a `Sample` for each probe: the `Probe`s, and the numbers of each hull's `Sums`."""
        probes, sums = Probe.empty(self.probes), Sums.empty(len(self.poses))
        numbers, given = sums.view(Float), (self.side_view, self.rest_level, self.per_delta)
        room = Edge.empty(len(self.texels)), probes, sums, numbers
        sum_hulls(self.poses, self.texels, samples, answers, *given, *room)
        return probes, numbers
