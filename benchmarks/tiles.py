"""A colliding map of 1000x1000 tiles beside one of 316x316: `python run.py bench tiles`.

Both are caves, half rock, with the same room in the middle. It holds 50 crates that never sleep and a
character that walks. The times are the thread's own, and the best of several. The exit status is 1 if a
target is missed.
"""

from __future__ import annotations

import base64
import json
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import tidewright as tw
from benchmarks.results import Result, report
from tidewright.ecs.world.compiling import library
from tidewright.systems.render.gl.renderer import renderer

SMALL, LARGE = 316, 1000
AS_THE_MAP, AS_WHAT_IS_NEAR = 12, 2
"""The most that a cost may grow, by what its job grows with."""


class Walker(tw.CharacterBody2D):
    def _physics_process(self, delta: float) -> None:
        self.velocity = (3 if self.get_tree().tick % 120 < 60 else -3, self.velocity.y - 9.81 * delta)
        self.move_and_slide()


def caves(folder: Path, side: int, seed: int) -> tw.TileMapLayer:
    coarse = np.random.default_rng(seed).random((side // 8, side // 8), np.float32)
    rock = np.asarray(Image.fromarray(coarse).resize((side, side), Image.Resampling.BICUBIC)) > 0.5
    rock[143:177, 138:182], rock[145:175, 140:180] = True, False
    data = base64.b64encode(zlib.compress(rock[::-1].astype("<u4").tobytes())).decode()
    size, tile = {"width": side, "height": side}, {"tilewidth": 16, "tileheight": 16}
    layer = {"type": "tilelayer", "name": "Rock", "encoding": "base64", "compression": "zlib", "data": data}
    tileset = {"firstgid": 1, "image": "rock.png", "columns": 1, "tilecount": 1, **tile}
    Image.new("RGB", (16, 16), "#776655").save(folder / "rock.png")
    tiled = {"orientation": "orthogonal", "tilesets": [tileset], "layers": [layer | size], **size, **tile}
    (folder / (name := f"caves{side}-{seed}.tmj")).write_text(json.dumps(tiled))
    return tw.TileMapLayer(map_file=name, tile_size=(1, 1), collision_enabled=True, solid=True)


def milliseconds(action: Callable[[], object], repeats: int = 1, turns: int = 7) -> float:
    times = []
    for _ in range(turns):
        started = time.thread_time()
        for _ in range(repeats):
            action()
        times.append(time.thread_time() - started)
    return 1000 * min(times) / repeats


def loading(folder: Path, side: int, seed: int) -> float:
    """Each seed is another map, so that nothing is remembered."""
    with tw.SceneTree(backend="numpy", folder=folder) as tree:
        tiles = caves(folder, side, seed)
        return milliseconds(lambda: (tree.root.add_child(tiles), tree.step()), turns=1)


def costs(folder: Path, side: int) -> Iterator[tuple[str, float, float]]:
    yield (
        "loading, and the first tick",
        min(loading(folder, side, side + seed) for seed in (1, 2, 3)),
        AS_THE_MAP,
    )
    with tw.SceneTree(backend="numpy", folder=folder) as tree:
        tiles = tree.root.add_child(caves(folder, side, side))
        for index in range(50):
            place = 142 + 2 * (index // 5), 145.5 + index % 5
            tree.root.add_child(tw.RigidBody2D(position=place, can_sleep=False))
        tree.root.add_child(Walker(position=(170, 145.6)))
        tree.root.add_child(tw.Camera2D(position=(160, 150)))
        tree.step(60)
        yield "a tick", milliseconds(tree.step, 30), AS_WHAT_IS_NEAR
        yield "a frame", milliseconds(lambda: renderer().capture(tree, (640, 360)), 3), AS_WHAT_IS_NEAR
        yield "a snapshot", milliseconds(tree.snapshot, 3), AS_THE_MAP

        def dig() -> None:
            tiles.set_cell((175, 170), 1 - tiles.get_cell((175, 170)))

        def dig_on() -> None:
            cell = 150 + tree.tick % 25, 160 + tree.tick // 25 % 10
            tiles.set_cell(cell, 1 - tiles.get_cell(cell))
            tree.step()

        yield "set_cell", milliseconds(dig, 100), AS_WHAT_IS_NEAR
        yield "set_cell, and the tick that reshapes", milliseconds(dig_on, 5), AS_THE_MAP
        water = tree.root.add_child(tw.Water2D(side_view=True, position=(139, 145), size=(42, 4), level=2))
        tree.step(5)
        yield "a tick with a Water2D", milliseconds(tree.step, 10), AS_WHAT_IS_NEAR
        water.free()
        tree.root.add_child(tw.Liquid2D(position=(164, 144), size=(17, 6), level=2))
        tree.step(5)
        yield "a tick with a Liquid2D", milliseconds(tree.step, 5), AS_WHAT_IS_NEAR


def targets() -> Iterator[Result]:
    library.load()
    with tempfile.TemporaryDirectory() as folder:
        list(costs(Path(folder), 190))  # to warm up
        small, large = (list(costs(Path(folder), side)) for side in (SMALL, LARGE))
    for (what, few, most), (_, many, _) in zip(small, large, strict=True):
        peer = f"{few:.4g} ms at {SMALL}x{SMALL}"
        yield Result(f"{LARGE}x{LARGE} tiles: {what}", f"{many:.4g} ms", peer, many / few, at_most=most)


if __name__ == "__main__":
    sys.exit(report(targets()))
