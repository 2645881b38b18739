"""Chooses a back end, and checks that this machine's GPU gets numpy's answers."""

import ctypes
import functools
import os
import sys
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.gpu.context import GpuUnavailableError, gpu
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.edges import Absorbing, Boundary, FixedLevel, Inflow, Wall
from tidewright.systems.water.solver.grid import F32, LAYERS, Grid
from tidewright.systems.water.solver.numpy_backend import NumpyBackend
from tidewright.systems.water.solver.pages import is_sparse
from tidewright.systems.water.solver.rehearsal import rehearse_hulls
from tidewright.systems.water.solver.uniforms import Settings, step_uniforms

BACKENDS = ("auto", "compute", "fragment", "numpy")
_CLOSE = 1e-3  # m or m/s after the trial's few steps; rounding alone stays a hundred times below this


@dataclass(frozen=True)
class BackendChoice:
    """A back end's `name`, the `reason` for it, and whether it matched numpy bit for bit (`exact`)."""

    name: str
    reason: str
    exact: bool


def choose_backend(name: str = "auto") -> BackendChoice:
    """Resolve `auto`, `compute`, `fragment` or `numpy`. The first call for a GPU runs a short trial.

    Raises GpuUnavailableError if the back end was asked for by name and does not work here.
    """
    if not isinstance(name, str) or name not in BACKENDS:
        raise InvalidValueError(f"There is no water back end {name!r}.{suggestion(str(name), BACKENDS)}")
    found = _choose(name)
    if isinstance(found, str):
        raise GpuUnavailableError(f"The water back end {name!r} cannot be used: {found}")
    return found


def check_memory(grid: Grid) -> None:
    # The layers pass through main memory on every back end: 16 bytes a cell, several times over.
    needed, memory = 64 * grid.size, _main_memory()
    if 0 < memory < needed:
        raise InvalidValueError(
            f"A grid of {grid.rows} x {grid.columns} cells is too big for this machine: "
            f"it needs {needed >> 20} MB of memory, and there are {memory >> 20}."
        )


def make_backend(name: str, grid: Grid, flow: F32 | None = None) -> Backend:
    """`name` is one that `choose_backend` returned. `flow` is what the water will start as."""
    sparse = flow is not None and is_sparse(grid, flow)
    if name == "numpy":
        return NumpyBackend(grid, sparse=sparse)
    from tidewright.systems.water.solver.gl_backend import GlBackend
    from tidewright.systems.water.solver.gl_paged import PagedBackend

    return (PagedBackend if sparse else GlBackend)(grid, compute=name == "compute")


def _main_memory() -> int:
    """In bytes; not above 0 if the system does not say."""
    if sys.platform == "win32":
        kilobytes = ctypes.c_ulonglong()
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value * 1024
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


@functools.cache
def _choose(name: str) -> BackendChoice | str:
    """The choice, or the sentence that rules it out."""
    if name == "numpy":
        return BackendChoice(name, "numpy was asked for by name.", exact=True)
    if name != "auto":
        return _try_gpu(name)
    with suppress(GpuUnavailableError):
        if gpu().software:
            reason = f"{gpu().renderer} is software rendering, which is slower than the CPU's own kernels."
            return BackendChoice("numpy", reason, exact=True)
    obstacles: list[str] = []
    for candidate in ("compute", "fragment"):
        found = _choose(candidate)
        if isinstance(found, BackendChoice):
            return BackendChoice(candidate, " ".join([*obstacles, found.reason]), found.exact)
        if found not in obstacles:
            obstacles.append(found)
    return BackendChoice("numpy", " ".join([*obstacles, "The water runs on the CPU."]), exact=True)


def _try_gpu(name: str) -> BackendChoice | str:
    try:
        device = gpu()
    except GpuUnavailableError as error:
        return str(error)
    version = device.gl.version_code
    if name == "compute" and version < 430:
        return f"Compute shaders need OpenGL 4.3, and this is {version // 100}.{version // 10 % 10}."
    shaders = f"{name.capitalize()} shaders on {device.renderer}"
    try:
        found = _trial(name)
    except Exception as error:  # a driver may reject a shader in any way it likes
        return f"{shaders} failed ({' '.join(str(error).split())[:300]})."
    expected = _trial("numpy")
    if found.tobytes() == expected.tobytes():
        return BackendChoice(name, f"{shaders} match numpy bit for bit.", exact=True)
    difference = float(np.abs(found - expected).max())
    if not difference < _CLOSE:
        return f"{shaders} gave wrong answers (off by {difference:.2g})."
    reason = f"{shaders} differ from numpy by {difference:.1g}, so recordings are tied to this device."
    return BackendChoice(name, reason, exact=False)


def _trial(name: str) -> F32:
    """Every layer after a few steps of a rough sea on a beach, with every feature on, and a hull."""
    grid = Grid(12, 16, 0.25)
    noise = (np.arange(12 * 12 * 16) ** 2 % 251 / 251).reshape(12, 12, 16)
    bed = np.arange(16) / 8 - 1.5 + noise[0] / 8
    depth = np.maximum(noise[1] / 4 - bed, 0)
    cover = [noise[2] > 0.97, 0 * depth, noise[3] / 8, 0 * depth]
    values = {
        "flow": [depth, (noise[4] - 0.5) * (depth > 0), (noise[5] - 0.5) * (depth > 0), bed],
        "froth": list(noise[6:8]),
        "dye": list(noise[8:]),
        "cover": cover,
        "roughness": list(noise[:4] / 64),
    }
    settings = Settings(friction=0.01, dispersive=True, damping=0.02, wind=(9.0, 4.0))
    sides = [Boundary(edge, 0.1, 1.5) for edge in (Absorbing(), Wall(), Inflow(0.2), FixedLevel(0.1))]
    backend = make_backend(name, grid)
    try:
        for layer, channels in values.items():
            backend.write(layer, np.array([grid.padded(channel) for channel in channels], np.float32) + 0)
        backend.step(
            step_uniforms(grid, settings, sides, 1 / 120, cover=True, roughness=True, octaves=3), 6, None
        )
        felt = rehearse_hulls(grid, backend)
        return np.concatenate([felt, *(backend.read(layer).ravel() for layer in LAYERS)])
    finally:
        backend.release()
