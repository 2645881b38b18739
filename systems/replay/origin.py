"""Which release of the engine recorded a replay, and on what kind of machine."""

from __future__ import annotations

import platform
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

SIMULATION = "f72a75df"
"""A digest of how this engine plays some stored matches. tests/app/matches/test_origin.py computes it."""


@dataclass(frozen=True)
class Origin:
    engine: str
    """Tidewright's version."""
    simulation: str
    machine: str

    @classmethod
    def here(cls) -> Origin:
        # The platform's sine, which a game may call, varies with the processor's vector instructions.
        vectors = np.show_config(mode="dicts")["SIMD Extensions"]
        newest = [*vectors.get("baseline", ()), *vectors.get("found", ())][-1:]
        processor = " ".join([platform.system(), platform.machine(), *newest])
        machine = f"{processor}, Python {platform.python_version()}, numpy {np.__version__}"
        return cls(version("tidewright"), SIMULATION, machine)

    @property
    def other_simulation(self) -> bool:
        """Whether it computed or saved its states differently, so that its hashes prove nothing here."""
        return self.simulation != SIMULATION

    @property
    def release(self) -> str:
        simulation = f"simulation {self.simulation}" if self.simulation else "the first release"
        return f"Tidewright {self.engine} ({simulation})"
