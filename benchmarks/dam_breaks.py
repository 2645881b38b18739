"""Races PyClaw through Stoker's and Ritter's dam breaks: `python run.py bench dam_breaks`.

Both solve the whole 256x128 grid between walls, up to the time of the exact solution from SWASHES. They take
turns, and each keeps its best round. Set-up, compilation and output are left out on both sides.
"""

import contextlib
import functools
import importlib.util
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from benchmarks.results import Result, report
from tests.systems.water.solver.cases import swashes
from tidewright.systems.water.solver import choose_backend

COLUMNS, ROWS, LENGTH, END = 256, 128, 10.0, 6.0
CELL_SIZE = LENGTH / COLUMNS
UPSTREAM = 0.005  # m
ROUNDS = 7
Depths = NDArray[Any]
Run = Callable[[], Depths]
"""A solver that is set up. Calling it runs it to the end, and returns the depths as (rows, columns)."""


class DamBreak(NamedTuple):
    name: str
    swashes: str
    downstream: float
    riemann: str
    """For Stoker's, PyClaw's most accurate. For Ritter's, its only one in 2D that takes truly dry land."""

    def exact(self) -> Depths:
        return swashes(f"{self.swashes} {COLUMNS}")[1]

    def start(self) -> Depths:
        return np.tile(np.where(np.arange(COLUMNS) < COLUMNS // 2, UPSTREAM, self.downstream), (ROWS, 1))


CASES = (
    DamBreak("Stoker", "1 3 1 1", 0.001, "shallow_roe_with_efix_2D"),
    DamBreak("Ritter", "1 3 1 2", 0.0, "sw_aug_2D"),
)


def tidewright(case: DamBreak) -> Run:
    """On the back end, and with the steps, that the engine chooses."""
    water = tw.Water(np.zeros((ROWS, COLUMNS)), case.start(), CELL_SIZE)

    def run() -> Depths:
        water.advance(END)
        return water.depth

    return run


@functools.cache
def clawpack() -> tuple[Any, Any]:
    os.environ["GFORTRAN_UNBUFFERED_PRECONNECTED"] = "y"  # or its remarks would outlast `silenced`
    # Importing PyClaw opens a log in the current folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        from clawpack import pyclaw, riemann
    logging.getLogger("pyclaw.solver").disabled = True  # it would write a line a step
    return pyclaw, riemann


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """The dry-land solver's Fortran prints some hundred remarks about its front."""
    sys.stdout.flush()
    kept, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)
        os.close(nowhere)


def pyclaw(case: DamBreak) -> Run:
    """Fortran kernels, the MC limiter, its default Courant number of 0.9, and dimensional splitting.

    Unsplit, it gives the same answers here more slowly.
    """
    claw, riemann = clawpack()
    solver = claw.ClawSolver2D(getattr(riemann, case.riemann))
    solver.dimensional_split, solver.limiters, solver.all_bcs = True, claw.limiters.tvd.MC, claw.BC.wall
    domain = claw.Domain([0, 0], [LENGTH, ROWS * CELL_SIZE], [COLUMNS, ROWS])
    has_bed = case.riemann == "sw_aug_2D"
    state = claw.State(domain, 3, int(has_bed))
    state.problem_data["grav"] = 9.81
    state.q[0], state.q[1:] = case.start().T, 0
    if has_bed:
        state.aux[:] = 0
        solver.aux_bc_lower, solver.aux_bc_upper = [claw.BC.extrap] * 2, [claw.BC.extrap] * 2
        solver.fwave, solver.num_eqn, solver.num_waves = True, 3, 3
    solution = claw.Solution(state, domain)
    solver.setup(solution)
    solver.dt = solver.dt_initial

    def run() -> Depths:
        with silenced():
            solver.evolve_to_time(solution, END)
        return solution.state.q[0].T

    return run


class Finish(NamedTuple):
    seconds: float
    error: float
    """Relative L1, against the exact depths."""


def race(case: DamBreak, entrants: list[Callable[[DamBreak], Run]]) -> list[Finish]:
    """The best round is never the first, which compiles the shaders."""
    exact = case.exact()
    finishes: list[list[Finish]] = [[] for _ in entrants]
    for _ in range(ROUNDS):
        for set_up, rounds in zip(entrants, finishes, strict=True):
            run = set_up(case)
            start = time.perf_counter()
            depths = run()
            seconds = time.perf_counter() - start
            if not np.isfinite(depths).all():
                raise ArithmeticError(f"{set_up} broke down in {case.name}'s dam break.")
            rounds.append(Finish(seconds, float(np.abs(depths - exact).mean() / exact.mean())))
    return [min(rounds) for rounds in finishes]


def results(case: DamBreak) -> list[Result]:
    title = f"{case.name}'s dam break at {COLUMNS}x{ROWS}"
    if importlib.util.find_spec("clawpack") is None:
        (ours,) = race(case, [tidewright])
        remedy = "no PyClaw: install gfortran, and run.py will build it"
        return [Result(title, f"{ours.seconds:.3f} s, error {ours.error:.2%}", remedy, None, at_least=10)]
    ours, peer = race(case, [tidewright, pyclaw])
    peer_time = f"PyClaw: {peer.seconds:.3f} s"
    return [
        Result(
            f"{title}, on {choose_backend().name}: times as fast",
            f"{ours.seconds:.3f} s",
            peer_time,
            peer.seconds / ours.seconds,
            at_least=10,
        ),
        Result(
            "Its L1 error, over PyClaw's",
            f"{ours.error:.3%}",
            f"PyClaw: {peer.error:.3%}",
            ours.error / peer.error,
            at_most=1.5,
        ),
    ]


def targets() -> list[Result]:
    return [result for case in CASES for result in results(case)]


if __name__ == "__main__":
    sys.exit(report(targets()))
