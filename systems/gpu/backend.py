"""Where a tree's fluids were asked to run."""

from dataclasses import dataclass

BACKENDS = ("auto", "compute", "fragment", "numpy")


@dataclass
class FluidBackend:
    """A resource, which is not saved. `name` is one of `BACKENDS`."""

    name: str = "auto"
