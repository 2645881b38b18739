"""A body of water as plain data, and the checks on such data when it comes back."""

import copy
import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.bands import joined
from tidewright.systems.water.solver.checks import HUGE, MAX_HEIGHT, MAX_SPEED, flag, number
from tidewright.systems.water.solver.disturbances import KINDS, stored
from tidewright.systems.water.solver.edges import EDGE_TYPES, SIDES, Boundary, Source, Wall, check_edge
from tidewright.systems.water.solver.footprints import AWAY_Y
from tidewright.systems.water.solver.grid import F32, F64, LAYERS, Grid, Mask
from tidewright.systems.water.solver.instruments import STATE_KEYS, Instruments, instruments_from
from tidewright.systems.water.solver.sills import RIGHT_SHARE
from tidewright.systems.water.solver.strips import tile_counts
from tidewright.systems.water.solver.tiles import LINGER, PERIOD, RESTLESS, WET, TileState, is_tiled
from tidewright.systems.water.solver.uniforms import Settings

VERSION = 1
"""What has been added since is written only when in use, so a water without it hashes as it did."""
MAX_SOURCES = 4096
ROUGHNESS = {"friction": 100.0, "manning": 3.0}
"""The settings that may vary by place, with their greatest values."""

SETTING_CHECKS: dict[str, Callable[[Any], Any]] = {
    "friction": lambda value: number("friction", value, 0, ROUGHNESS["friction"]),
    "manning": lambda value: number("manning", value, 0, ROUGHNESS["manning"]),
    "dispersive": lambda value: flag("dispersive", value),
    "damping": lambda value: number("damping", value, 0, 1e6, "m²/s"),
    "wind": lambda value: checks.pair("wind", value, MAX_SPEED, "m/s"),
    "wind_drag": lambda value: number("wind_drag", value, 0, 100),
    "foaming": lambda value: flag("foaming", value),
    "foam_lifetime": lambda value: number("foam_lifetime", value, 1e-3, 1e6, "s"),
    "drying_time": lambda value: number("drying_time", value, 1e-3, 1e6, "s"),
}
_RANGES = {
    "depth": (0, 1e8),
    "u": (-MAX_SPEED, MAX_SPEED),
    "v": (-MAX_SPEED, MAX_SPEED),
    "bed": (-MAX_HEIGHT, MAX_HEIGHT),
}  # the rest are from 0 to 1
_PENDING_RANGES = {"radius": (0, 1e16), "depth": (0, MAX_HEIGHT)} | dict.fromkeys(
    ("foam", "red", "green", "blue", "concentration"), (0, 1)
)


@dataclass
class CpuState:
    """All that there is to a body of water, apart from the layers that its back end keeps."""

    grid: Grid
    settings: Settings
    time_step: float
    ice: Mask  # (cells,)
    solid: Mask
    boundaries: tuple[Boundary, ...] = (Boundary(Wall()),) * 4
    sources: tuple[Source, ...] = ()
    time: float = 0.0
    fastest: float = 0.0  # m/s: the fastest signal at the last CFL check
    cfl_due: float = 0.0  # s: the time of the next
    pending: dict[str, list[F64]] = field(default_factory=dict)
    roughness: dict[str, F32] = field(default_factory=dict)  # (rows, columns), in place of a setting
    barriers: F32 | None = None  # what bodies cover: rows as in footprints.py, or sills.py in a side view
    parted: bool = False  # whether bodies have been looked for yet
    tiles: TileState | None = None
    instruments: Instruments = field(default_factory=Instruments)


def check_cell_size(value: object) -> float:
    return number("cell_size", value, 1e-4, 1e5, "m")


def check_time_step(value: object) -> float:
    return number("time_step", value, 1e-7, 1e4, "s")


def check_settings(given: Mapping[str, Any]) -> Settings:
    return Settings(**{name: check(given[name]) for name, check in SETTING_CHECKS.items()})


def check_roughness(name: str, values: object, grid: Grid) -> F32:
    return stored(checks.field(name, values, (grid.rows, grid.columns), 0, ROUGHNESS[name]))


def check_sources(sources: object) -> tuple[Source, ...]:
    found = tuple(sources) if isinstance(sources, Iterable) else (None,)
    if not all(isinstance(source, Source) for source in found):
        raise InvalidValueError(f"sources must be a list of Source(position, rate), not {sources!r:.60}.")
    if len(found) > MAX_SOURCES:
        raise InvalidValueError(f"There are {len(found)} sources, but the limit is {MAX_SOURCES}.")
    return found


def to_state(cpu: CpuState, layers: Mapping[str, F32], answers: F64) -> dict[str, Any]:
    grid = cpu.grid
    fields: dict[str, Any] = {
        name: grid.unfold(values.copy())
        for layer, channels in layers.items()
        if layer in LAYERS
        for name, values in zip(LAYERS[layer], channels, strict=True)
    }
    if "displaced" in layers and layers["displaced"].any():
        fields["displaced"] = grid.inner(layers["displaced"][0]).copy()
    if cpu.barriers is not None and (grid.dimensions == 1 or cpu.barriers.any()):
        fields["barriers"] = grid.inner(cpu.barriers).copy()
    for name, flags in (("ice", cpu.ice), ("solid", cpu.solid)):
        if flags.any():
            fields[name] = grid.inner(flags).astype(np.uint8)
    fields |= {name: cpu.roughness[name].copy() for name in ROUGHNESS if name in cpu.roughness}
    kinds = {kind: name for name, kind in EDGE_TYPES.items()}
    return {
        "version": VERSION,
        "shape": [grid.rows, grid.columns],
        "cell_size": grid.cell_size,
        "time_step": cpu.time_step,
        "time": cpu.time,
        "fastest": cpu.fastest,
        "survey_due": cpu.cfl_due,  # the key that saves hold
        "settings": {
            name: value for name, value in _plain(cpu.settings).items() if value or name != "manning"
        },
        "edges": {
            side: _plain(boundary) | {"kind": kinds[type(boundary.edge)], "edge": _plain(boundary.edge)}
            for side, boundary in zip(SIDES, cpu.boundaries, strict=True)
        },
        "sources": [_plain(source) for source in cpu.sources],
        "pending": {kind: np.concatenate(cpu.pending[kind]) for kind in KINDS if kind in cpu.pending},
        "fields": fields,
        **({"tiles": copy.deepcopy(vars(cpu.tiles))} if cpu.tiles else {}),
        **({"parted": True} if cpu.parted else {}),
        **({"answers": answers.copy()} if len(answers) else {}),
        **({"deepest": grid.inner(layers["deepest"][0]).copy()} if "deepest" in layers else {}),
        **cpu.instruments.catch_up().to_state(),
    }


def _plain(record: object) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in vars(record).items()}


def from_state(state: object) -> tuple[CpuState, dict[str, F32], F64]:
    try:
        return _parse(state)
    except InvalidValueError as error:
        raise InvalidValueError(f"This water's saved state is not valid: {error}") from None


def _parse(data: object) -> tuple[CpuState, dict[str, F32], F64]:
    if isinstance(data, Mapping) and number("version", data.get("version")) != VERSION:
        raise InvalidValueError(f"it has version {data['version']}, and this release reads {VERSION}.")
    names = "version shape cell_size time_step time fastest survey_due settings edges sources pending fields"
    state = _table(
        "the state", data, names.split(), (*STATE_KEYS, "parted", "deepest", "answers", "tiles", "bands")
    )
    sides = checks.field("shape", state["shape"], (2,), 0)
    if sides.dtype.kind not in "iu":
        raise InvalidValueError("shape must be two whole numbers.")
    grid = Grid(*checks.grid_shape("the grid", tuple(sides.tolist())), check_cell_size(state["cell_size"]))
    state = joined(state, grid) if "bands" in state else state
    required = SETTING_CHECKS.keys() - {"manning"}
    settings = check_settings(
        {"manning": 0.0, **_table("settings", state["settings"], sorted(required), ["manning"])}
    )
    edges = _table("edges", state["edges"], SIDES)
    pending = _table("pending", state["pending"], (), KINDS)
    if not isinstance(state["sources"], list | tuple):
        raise InvalidValueError("sources must be a list.")

    dyed = "dye" in pending or (isinstance(state["fields"], Mapping) and "dye" in state["fields"])
    switches = {"flow": True, "froth": settings.foaming, "dye": dyed}
    present = [layer for layer, on in switches.items() if on]
    channels = [name for layer in present for name in LAYERS[layer]]
    # The first release made waves disperse with a pressure of its own, which the surface now implies.
    dropped = ("pressure", "rise")
    fields = _table(
        "fields", state["fields"], channels, ("ice", "solid", "barriers", "displaced", *ROUGHNESS, *dropped)
    )
    for name in channels:
        checks.field(name, fields[name], (grid.height, grid.width), *_RANGES.get(name, (0, 1)))
    layers = {
        layer: np.array([fields[name] for name in LAYERS[layer]], np.float32).reshape(-1, grid.size)
        for layer in present
    }
    if grid.dimensions == 1 and np.any(fields["v"]):
        raise InvalidValueError("v must be zero in a side view.")

    def flags(name: str) -> Mask:
        if name not in fields:
            return np.zeros(grid.size, bool)
        return grid.padded(checks.mask(name, fields[name], (grid.rows, grid.columns)))

    cpu = CpuState(
        grid,
        settings,
        check_time_step(state["time_step"]),
        flags("ice"),
        flags("solid"),
        tuple(_boundary(side, edges[side], grid) for side in SIDES),
        check_sources(_record(Source, "a source", source) for source in state["sources"]),
        number("time", state["time"], 0, HUGE, "s"),
        number("fastest", state["fastest"], 0, 1e7, "m/s"),
        number("survey_due", state["survey_due"], 0, HUGE, "s"),
        {kind: [_pending(kind, rows)] for kind, rows in pending.items()},
    )
    cpu.roughness = {name: check_roughness(name, fields[name], grid) for name in ROUGHNESS if name in fields}
    cpu.barriers = _barriers(fields["barriers"], grid) if "barriers" in fields else None
    cpu.tiles = _tiles(state["tiles"], grid) if "tiles" in state and is_tiled(grid) else None
    cpu.parted = flag("parted", state.get("parted", False))
    for name, source, low, high in (
        ("displaced", fields, -MAX_HEIGHT, MAX_HEIGHT),
        ("deepest", state, 0, 1e8),
    ):
        if name in source:
            depths = checks.field(name, source[name], (grid.rows, grid.columns), low, high, "m")
            layers[name] = grid.padded(stored(depths))[None]
    cpu.instruments = instruments_from(state, grid, len(cpu.sources))
    answers = checks.numeric("answers", state.get("answers", np.zeros((0, 4))))
    answers = checks.field("answers", answers, (answers.size // 4, 4), -1e30, 1e30)
    return cpu, layers, answers.astype(np.float64)


def _barriers(data: object, grid: Grid) -> F32:
    side_view = grid.dimensions == 1
    rows, most = (RIGHT_SHARE + 1, 1e10) if side_view else (AWAY_Y + 1, 1.0)
    values = checks.field("barriers", data, (rows, grid.rows, grid.columns), -most, most)
    return np.array([grid.padded(row, repeat=side_view) for row in values], np.float32)


def _table(
    name: str, data: object, required: Iterable[str], optional: Iterable[str] = ()
) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise InvalidValueError(f"{name} must be a dictionary, not {type(data).__name__}.")
    known = [*required, *optional]
    for key in data:
        if key not in known:
            raise InvalidValueError(f"{name} has an unknown entry {key!r:.60}.{suggestion(str(key), known)}")
    for key in required:
        if key not in data:
            raise InvalidValueError(f"{name} lacks {key!r}.")
    return data


def _record(kind: Any, name: str, data: object) -> Any:
    names = [item.name for item in dataclasses.fields(kind)]
    later = ("series", "interval", "repeat") if kind is EDGE_TYPES["inflow"] else ()  # older states lack them
    return kind(**_table(name, data, [one for one in names if one not in later], later))


def _boundary(side: str, data: object, grid: Grid) -> Boundary:
    name = f"the {side} edge"
    given = _table(name, data, ("kind", "edge", "level", "depth", "since"))
    kind = given["kind"]
    if not isinstance(kind, str) or kind not in EDGE_TYPES:
        raise InvalidValueError(
            f"{name} has an unknown kind {kind!r:.60}.{suggestion(str(kind), EDGE_TYPES)}"
        )
    return Boundary(
        check_edge(side, _record(EDGE_TYPES[kind], name, given["edge"]), grid.dimensions),
        number(f"{name}'s level", given["level"], -2 * MAX_HEIGHT, 2 * MAX_HEIGHT, "m"),
        number(f"{name}'s depth", given["depth"], 0, 3 * MAX_HEIGHT, "m"),
        number(f"{name}'s start", given["since"], 0, HUGE, "s"),
    )


def _tiles(data: object, grid: Grid) -> TileState:
    limits, shape = (
        {"ages": LINGER, "seen": WET | RESTLESS, "coming": WET | RESTLESS},
        tile_counts(grid.rows, grid.columns),
    )
    given = _table("tiles", data, (*limits, "steps"))
    ages, seen, coming = (
        checks.field(f"the tiles' {name}", given[name], shape, 0, most).astype(np.uint8, order="C")
        for name, most in limits.items()
    )
    return TileState(ages, seen, coming, checks.whole("the tiles' steps", given["steps"], 0, PERIOD - 1))


def _pending(kind: str, data: object) -> F64:
    rows = checks.numeric(f"pending {kind}", data)
    checks.field(f"pending {kind}", rows, (*rows.shape[:1], len(KINDS[kind])), -1e17, 1e17)
    if rows.ndim != 2:
        raise InvalidValueError(f"pending {kind} must be an array of rows.")
    for name, column in zip(KINDS[kind], rows.T, strict=True):
        checks.bounded(f"pending {kind} {name}", column, *_PENDING_RANGES.get(name, (-1e17, 1e17)))
    return rows.astype(np.float64)
