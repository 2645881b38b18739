"""Times the water's back ends side by side: `python run.py bench solver`.

The back ends take turns, and each keeps its best round, so that other work on the machine affects them alike.
Exits with 1 if a target is missed.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

from benchmarks.results import Result, report
from tidewright.systems.gpu.context import GpuUnavailableError
from tidewright.systems.water.solver import Absorbing, Inflow, Water, WaveMaker, choose_backend

ROUNDS = 15
Job = Callable[[], object]


def open_sea(backend: str, rows: int, columns: int, *, dispersive: bool = False, lead: int = 60) -> Job:
    """One step, averaged over four. Reading a point afterwards waits for the GPU to finish."""
    water = Water(
        np.full((rows, columns), -2), np.full((rows, columns), 2), dispersive=dispersive, backend=backend
    )
    water.splash((columns / 8, rows / 8), max(rows, columns) / 24, 0.5)
    water.step(lead)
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


def targets() -> list[Result]:
    try:
        choose_backend("compute")
    except GpuUnavailableError as error:
        return [Result("The solver at 512x512", "", str(error), None, at_least=5)]
    jobs = {
        "numpy": open_sea("numpy", 512, 512),
        "plain": open_sea("compute", 512, 512),
        "dispersive": open_sea("compute", 512, 512, dispersive=True),
        "large": open_sea("compute", 2048, 2048, lead=2),
    }
    twin, plain, dispersive, large = (1000 * seconds / 4 for seconds in race(jobs, 2 * ROUNDS).values())
    small_cell, large_cell = 1e6 * plain / 512**2, 1e6 * large / 2048**2
    return [
        Result(
            "A step of 512x512: times as fast",
            f"{plain:.2f} ms",
            f"the numpy twin: {twin:.2f} ms",
            twin / plain,
            at_least=5,
        ),
        Result(
            "The cost of a cell at 2048x2048",
            f"{large_cell:.1f} ns",
            f"at 512x512: {small_cell:.1f} ns",
            large_cell / small_cell,
            at_most=1.3,
        ),
        Result(
            "A dispersive step of 512x512",
            f"{dispersive:.2f} ms",
            f"a plain one: {plain:.2f} ms",
            dispersive / plain,
            at_most=2.2,
        ),
    ]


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
