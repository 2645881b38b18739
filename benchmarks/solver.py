"""Times the water's back ends side by side: `python run.py bench solver`.

The back ends take turns, and each keeps its best round, so that other work on the machine affects them alike.
Exits with 1 if a target is missed.
"""

import sys
import time
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.results import Result, report
from tidewright.systems.gpu.context import GpuUnavailableError
from tidewright.systems.water.solver import Absorbing, Inflow, Water, WaveMaker, choose_backend

ROUNDS = 15
Job = Callable[[], object]


def open_sea(backend: str, rows: int, columns: int, *, dispersive: bool = False) -> Job:
    """Four steps, with waves everywhere. Reading a point afterwards waits for the GPU to finish."""
    depth = np.tile(2 + 0.05 * np.cos(np.arange(columns) / 7), (rows, 1))
    water = Water(np.full((rows, columns), -2), depth, dispersive=dispersive, backend=backend)
    water.splash((columns / 8, rows / 8), max(rows, columns) / 24, 0.5)
    water.step(12)
    return lambda: (water.step(4), water.sample([(1, 1)]))


def duel(backend: str, *, hulls: bool) -> Job:
    """A tick of a side view with foam, with or without 30 probes that read and disturb it."""
    water = Water(
        np.full((1, 240), -2.5),
        np.full((1, 240), 2.5),
        cell_size=0.2,
        dispersive=True,
        backend=backend,
        damping=0.02,
        edges={"left": Absorbing(), "right": Absorbing()},
    )
    water.splash((24, 0), 2, 1, foam=1)
    probes = np.random.default_rng(0).uniform(0, 48, (30, 2))

    def tick() -> None:
        water.displace(probes, 1e-5)
        water.push(probes, (1e-5, 0))
        water.advance(1 / 60)
        water.sample(probes)

    return tick if hulls else lambda: water.advance(1 / 60)


def bay(backend: str, rows: int, columns: int) -> Job:
    """A tick of a bay with an island, a beach, a river, swell, wind, foam and dye, and 30 probes."""
    x, y = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    island = 3.6 * np.exp(-((x - 0.4) ** 2 * 140 + (y - 0.55) ** 2 * 45))
    river = 0.9 * np.exp(-(((y - 0.2) * 18) ** 2)) * np.clip(x * 6 - 4, 0, 1)
    bed = np.maximum(-3, 5.8 * (x - 0.8)) + island - river
    water = Water(
        bed,
        np.maximum(-bed, 0),
        friction=0.003,
        dispersive=True,
        backend=backend,
        edges={"left": WaveMaker(0.3, 3, 0.5), "right": Inflow(0.3, below=0.6), "top": Absorbing()},
        damping=0.02,
        wind=(8, 2),
        foaming=True,
    )
    water.pour_dye((15, 10), 3, (1, 0, 0))
    water.advance(2)
    probes = np.random.default_rng(0).uniform(0, 25, (30, 2))
    return lambda: (water.advance(1 / 60), water.sample(probes))


# Each case makes a job for a back end, and says how many steps or ticks one call of it holds.
CASES: dict[str, tuple[Callable[[str], Job], int]] = {
    "step 1024x1": (lambda backend: open_sea(backend, 1, 1024), 4),
    "step 256x128": (lambda backend: open_sea(backend, 128, 256), 4),
    "step 512x512": (lambda backend: open_sea(backend, 512, 512), 4),
    "step 512x512, dispersive": (lambda backend: open_sea(backend, 512, 512, dispersive=True), 4),
    "tick, side view 240x1": (lambda backend: duel(backend, hulls=False), 1),
    "tick, side view with hulls": (lambda backend: duel(backend, hulls=True), 1),
    "tick, bay 192x108": (lambda backend: bay(backend, 108, 192), 1),
    "tick, bay 256x144": (lambda backend: bay(backend, 144, 256), 1),
}


def race(jobs: dict[str, Job], rounds: int = ROUNDS) -> dict[str, float]:
    """The seconds that a call of each job takes, in its best round."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start, calls = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - start) < 0.03:
                job()
                calls += 1
            best[name] = min(best[name], elapsed / calls)
    return best


def level(backend: str, land: str, *, dispersive: bool) -> Job:
    """Six steps of 1024x512 cells, a tenth of them water unless there is no land. Wind keeps it all awake."""
    x, y = np.meshgrid(np.arange(1024), np.arange(512))
    shores = {
        "none": 0 * x,
        "lake": np.hypot(x - 400, y - 250) / 129,
        "river": (y - 256 - 120 * np.sin(x / 160)) / 25.6,
    }
    bed = np.minimum(2 * shores[land] ** 2 - 2, 1)
    water = Water(
        bed, np.maximum(-bed, 0), time_step=1 / 60, dispersive=dispersive, backend=backend, wind=(3, 0)
    )
    water.step(18)
    return lambda: (water.step(6), water.sample([(1, 1)]))


def steps(backend: str) -> Iterator[Result]:
    jobs = {
        name: open_sea(backend, 512, 512, dispersive=name == "dispersive") for name in ("plain", "dispersive")
    }
    plain, dispersive = (1000 * seconds / 4 for seconds in race(jobs).values())
    peer = f"a plain one: {plain:.2f} ms"
    yield Result(
        f"{backend}: a dispersive step of 512x512",
        f"{dispersive:.2f} ms",
        peer,
        dispersive / plain,
        at_most=3,
    )
    for kind in ("plain", "dispersive"):
        jobs = {
            land: level(backend, land, dispersive=kind == "dispersive") for land in ("none", "lake", "river")
        }
        times = {land: 1000 * seconds / 6 for land, seconds in race(jobs, ROUNDS // 3).items()}
        sea = times.pop("none")
        for land, cost in times.items():
            what = f"{backend}: a {kind} step of 1024x512 that is land but for a {land}"
            yield Result(what, f"{cost:.2f} ms", f"all water: {sea:.2f} ms", cost / sea, at_most=0.2)


def targets() -> Iterator[Result]:
    yield from steps("numpy")
    try:
        choose_backend("compute")
    except GpuUnavailableError as error:
        yield Result("compute", "", str(error), None)
    else:
        yield from steps("compute")


def main() -> int:
    backends = ["numpy"]
    for name in ("compute", "fragment"):
        try:
            print(choose_backend(name).reason)
            backends.append(name)
        except GpuUnavailableError as error:
            print(error)
    print(f"\n{'milliseconds':28}" + "".join(f"{name:>10}" for name in backends))
    for case, (make, repeats) in CASES.items():
        times = race({name: make(name) for name in backends})
        print(f"{case:28}" + "".join(f"{1000 * time / repeats:10.2f}" for time in times.values()))
    print()
    return report(targets())


if __name__ == "__main__":
    sys.exit(main())
