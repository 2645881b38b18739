"""Where a tree's fluids were asked to run."""

from dataclasses import dataclass


@dataclass
class FluidBackend:
    """A resource, which is not saved. `name` is `auto`, `compute`, `fragment` or `numpy`."""

    name: str = "auto"
