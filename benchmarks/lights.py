"""How the cost of light, and of a polygon, grows with the job: `python run.py bench lights`.

Times are the processor's, over all its threads, so on software GL they include the drawing.
"""

import math
import sys
import time
from collections.abc import Iterator

import numpy as np

import tidewright as tw
from benchmarks.results import Result, report
from tidewright.systems.render.gl.renderer import renderer

SIZE, ROUNDS = (1280, 720), 8


def cave(lights: int, crates: int, area: float = 1) -> tw.SceneTree:
    """Torches and crates, all in a view of so many times the usual `area`."""
    tree, random, size = tw.SceneTree(), np.random.default_rng(1), tw.Vector2(32, 18) * math.sqrt(area)
    tree.root.add_child(tw.Camera2D(position=size / 2, view_height=size.y))
    for place in (random.random((crates, 2)) * size).tolist():
        parts = [tw.Sprite2D(texture="bay/crate.png", size=(1, 1)), tw.LightOccluder2D()]
        tree.root.add_child(tw.StaticBody2D(position=place, rotation=place[0], children=parts))
    for place in (random.random((lights, 2)) * size).tolist():
        tree.root.add_child(tw.PointLight2D(position=place, flicker=0.2))
    if lights:
        tree.root.add_child(tw.CanvasModulate(color="#303850"))
    return tree


def draw_time(tree: tw.SceneTree) -> float:
    """Of one frame, in ms."""
    started = time.process_time()
    renderer().draw(tree, SIZE, 1.0, 0.0)
    renderer().context.finish()
    return 1e3 * (time.process_time() - started)


def light_time(lights: int, crates: int, area: float = 1) -> float:
    """What the lights add to a frame."""
    with cave(lights, crates, area) as lit, cave(0, crates, area) as unlit:
        return min(draw_time(lit) for _ in range(ROUNDS)) - min(draw_time(unlit) for _ in range(ROUNDS))


def coast_time(corners: int) -> float:
    """The first frame of a concave polygon."""
    times = []
    for turn in range(ROUNDS):
        angles = np.linspace(0, math.tau, corners, endpoint=False)
        radii = 5 + np.sin(17 * angles + turn) + 0.3 * np.sin(131 * angles)
        with tw.SceneTree() as tree:
            outline = list(zip(radii * np.cos(angles), radii * np.sin(angles), strict=True))
            tree.root.add_child(tw.Polygon2D(polygon=outline, position=(16, 9)))
            times.append(draw_time(tree))
    return min(times)


def targets() -> Iterator[Result]:
    usual = light_time(10, 20)
    for what, large in (
        ("100 lights among the same 20 crates", light_time(100, 20)),
        ("100 lights and 200 crates in a view of ten times the area", light_time(100, 200, 10)),
    ):
        yield Result(what, f"{large:.1f} ms", f"10 lights: {usual:.1f} ms", large / usual, 10)
    small, large = coast_time(300), coast_time(3000)
    what = "the first frame of a concave polygon of 3,000 corners"
    yield Result(what, f"{large:.1f} ms", f"300: {small:.1f} ms", large / small, 10)


if __name__ == "__main__":
    sys.exit(report(targets()))
