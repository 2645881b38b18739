"""Races SPlisHSPlasH through a dam break of 10,000 particles: `python run.py bench liquid`.

Both run the same three seconds in the same tank, with the steps that they choose, on the wall clock and
without set-up. The peer has both cores, and the solver and settings of its own 2D dam break: DFSPH.
"""

import importlib.util
import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import tidewright as tw
from benchmarks.results import Result, report

TANK, COLUMN, CELL = (32.0, 18.0), (10.0, 15.625), 0.25
SECONDS, ROUNDS = 3, 3
PEER = """
import ctypes, sys, time
ctypes.CDLL("libGL.so.1", ctypes.RTLD_GLOBAL)  # or the copy in its wheel crashes
import pysplishsplash as sph
base = sph.Exec.SimulatorBase()
_, scene, folder, seconds = sys.argv
base.init(sceneFile=scene, useGui=False, outputDir=folder, stopAt=float(seconds), useCache=False)
times, found = [], []
def stepped():
    times.append(time.perf_counter())
    found[:] = [sph.Simulation.getCurrent().getFluidModel(0).numActiveParticles()]
base.setTimeStepCB(stepped)
base.run()
print("result", times[-1] - times[0], len(times), *found)
"""


def dam_break(backend: str, times: float = 1, bodies: int = 0) -> tw.SceneTree:
    """With so many `times` the particles, in a tank that is larger to match."""
    tree, scale = tw.SceneTree(backend=backend), math.sqrt(times)
    liquid = tree.root.add_child(tw.Liquid2D("Liquid", size=tw.Vector2(*TANK) * scale, cell_size=CELL))
    liquid.fill(tw.Rect2((0, 0), tw.Vector2(*COLUMN) * scale))
    for index in range(bodies):
        place = 12 + index % 10 * 1.8, 0.5 + index // 10 * 1.01
        tree.root.add_child(tw.RigidBody2D(position=place, mass=300 + 20 * index))
    return tree


def tick_time(tree: tw.SceneTree, ticks: int, rounds: int = ROUNDS) -> float:
    """The mean, in seconds, of the best round."""
    with tree:
        start, best = tree.snapshot(), math.inf
        for _ in range(rounds):
            tree.restore(start)
            started = time.perf_counter()
            tree.step(ticks)
            _ = tree.root.get_node("Liquid").volume  # waits for a GPU
            best = min(best, time.perf_counter() - started)
    return best / ticks


def peer_scene(folder: Path) -> Path:
    corners = [f"v {x} {y} {z}" for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    sides = (1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)
    faces = [f"f {a} {b} {c}\nf {a} {c} {d}" for a, b, c, d in sides]
    (folder / "box.obj").write_text("\n".join([*corners, *faces, ""]), encoding="utf-8")
    (width, height), radius = TANK, CELL / 4
    steps = {"cflMethod": 1, "cflFactor": 1, "cflMaxTimeStepSize": 0.005}
    solver = {
        "simulationMethod": 4,
        "boundaryHandlingMethod": 2,
        "DFSPH": {"maxError": 0.1, "maxErrorV": 0.1},
    }
    walls = {"geometryFile": "box.obj", "isWall": True, "mapInvert": True, "mapResolution": [64, 36, 8]}
    scene = {
        "Configuration": {"sim2D": True, "particleRadius": radius, **steps, **solver},
        "Materials": [{"id": "Fluid", "density0": 1000, "viscosityMethod": 1}],
        "RigidBodies": [{**walls, "translation": [width / 2, height / 2, 0], "scale": [width, height, 4]}],
        "FluidBlocks": [{"start": [radius, radius, -1], "end": [*(side + 3 * radius for side in COLUMN), 1]}],
    }
    (path := folder / "dam.json").write_text(json.dumps(scene), encoding="utf-8")
    return path


def peer() -> tuple[float, int, int] | str:
    """Its seconds, steps and particles, or why it did not run. It gets a process, since it may crash."""
    if not importlib.util.find_spec("pysplishsplash"):
        return "pysplishsplash is not installed"
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", PEER, str(peer_scene(Path(folder))), folder, str(SECONDS)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder, check=False)
    if "result" not in done.stdout:
        return f"pysplishsplash ended with code {done.returncode}"
    seconds, steps, particles = done.stdout.rpartition("result")[2].split()[:3]
    return float(seconds), int(steps), int(particles)


def targets() -> Iterator[Result]:
    ticks, what = SECONDS * tw.TICK_RATE, "a dam break of 10,000 particles, times as fast"
    runs = [(tick_time(dam_break("auto"), ticks, 1), peer()) for _ in range(ROUNDS)]
    small, found = min(ours for ours, _ in runs), [one for _, one in runs if not isinstance(one, str)]
    if found:
        seconds, steps, particles = min(found)
        theirs = f"SPlisHSPlasH: {seconds:.2f} s, {steps} steps of {particles:,} particles"
        yield Result(
            what, f"{small * ticks:.2f} s, {ticks} steps", theirs, seconds / (small * ticks), at_least=5
        )
    else:
        yield Result(what, f"{small * ticks:.2f} s", str(runs[0][1]), None)
    large = tick_time(dam_break("auto", 10), round(ticks * 10**0.25))  # to the same stage of its collapse
    yield Result(
        "a tick of 100,000", f"{1e3 * large:.1f} ms", f"10,000: {1e3 * small:.2f} ms", large / small, 12
    )
    busy = tick_time(dam_break("auto", bodies=20), 10 * tw.TICK_RATE)
    what = "a tick of 10,000 with 20 crates, as a share of real time"
    yield Result(what, f"{1e3 * busy:.2f} ms", "1/60 s", busy * tw.TICK_RATE, 0.25)


if __name__ == "__main__":
    sys.exit(report(targets()))
