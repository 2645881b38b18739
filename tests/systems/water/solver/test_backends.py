"""Every back end gives the same bytes, and the right one is chosen."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.systems.water.solver.scenarios import BACKENDS, digest, everything, pond, stir
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver import Absorbing, Water, choice, choose_backend


def history(water, ticks):
    hashes = []
    for tick in range(ticks):
        points = stir(water, tick)
        water.advance(1 / 60)
        if tick % 10 == 0 or tick == ticks - 1:
            hashes.append((digest(water.get_state()), digest(vars(water.sample(points)))))
    return hashes


@pytest.mark.parametrize(("rows", "columns", "ticks"), [(1, 50, 200), (36, 50, 200), (270, 280, 16)])
def test_back_ends_are_identical_with_every_feature_on(rows, columns, ticks):
    reference, *others = (history(everything(backend, rows, columns), ticks) for backend in BACKENDS)
    assert others == [reference, reference]
    assert len(set(reference)) == len(reference)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [1, 36])
def test_back_ends_stay_identical_for_a_minute(rows):
    reference, *others = (history(everything(backend, rows), 3600) for backend in BACKENDS)
    assert others == [reference, reference]


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (2, 2), (3, 70), (70, 3)])
@pytest.mark.parametrize("plain", [False, True])
def test_back_ends_are_identical_on_odd_little_grids(shape, plain):
    def run(backend):
        depth = np.random.default_rng(5).random(shape)
        edges = {} if plain else {"left": Absorbing(0.4), "right": Absorbing(0.6)}
        water = Water(0 * depth, depth, dispersive=not plain, backend=backend, edges=edges)
        water.step(40)
        return digest(water.get_state()), digest(vars(water.sample([[0.1, 0.1], [99, 99]])))

    assert len({run(backend) for backend in BACKENDS}) == 1


def test_back_ends_are_identical_where_ripples_fade_to_nothing():
    """Ahead of a wave the values get small enough to be denormal, which GPUs treat differently."""

    def run(backend):
        water = pond(1, 600, 0.01, backend, cell_size=0.01, dispersive=True, friction=0.01, damping=1e-4)
        water.splash((0.2, 0), 0.05, 0.005, foam=1)
        water.pour_dye((0.2, 0), 0.05, (1, 0, 0))
        water.step(800)
        return digest(water.get_state())

    assert len({run(backend) for backend in BACKENDS}) == 1


@pytest.fixture
def real_gpu(monkeypatch):
    monkeypatch.setattr(type(gpu()), "software", False)
    choice._choose.cache_clear()
    yield
    choice._choose.cache_clear()


def test_auto_prefers_the_cpu_to_software_rendering(real_gpu, monkeypatch):
    monkeypatch.setattr(type(gpu()), "software", True)
    assert choose_backend("auto").name == "numpy" and "software" in choose_backend("auto").reason


def test_auto_prefers_compute(real_gpu):
    found = choose_backend("auto")
    assert (found.name, found.exact) == ("compute", True)
    assert "bit for bit" in found.reason
    assert choose_backend("auto") is found
    assert pond(backend="auto").backend == "compute"


def test_an_unknown_back_end_is_named():
    with pytest.raises(InvalidValueError, match="Did you mean 'compute'"):
        choose_backend("comptue")


@pytest.mark.parametrize(("error", "kept"), [(1e-6, True), (0.1, False), (np.nan, False)])
def test_a_gpu_that_is_close_is_kept_and_one_that_is_wrong_is_not(real_gpu, monkeypatch, error, kept):
    expected = choice._trial("numpy")
    monkeypatch.setattr(choice, "_trial", lambda name: expected if name == "numpy" else expected + error)
    found = choose_backend("auto")
    assert (found.name, found.exact) == (("compute", False) if kept else ("numpy", True))
    assert ("tied to this device" if kept else "wrong answers") in found.reason


_ELSEWHERE = """
import json, sys
from tests.systems.water.solver.scenarios import everything
from tests.systems.water.solver.test_backends import history
from tidewright.systems.gpu.context import GpuUnavailableError
from tidewright.systems.water.solver import choose_backend

water = everything(sys.argv[1])
report = vars(choose_backend(sys.argv[1])) | {"history": history(water, 20), "depth": water.depth.tolist()}
report["graphics"] = sorted({"arcade", "moderngl", "pyglet"} & set(sys.modules))
if sys.argv[1] == "auto":
    try:
        choose_backend("compute")
    except GpuUnavailableError as error:
        report["refusal"] = str(error)
print(json.dumps(report))
"""


def elsewhere(backend, prelude="", **environment):
    """What a new process with another driver finds, and whether it got the bytes that numpy gets here."""
    done = subprocess.run(
        [sys.executable, "-c", prelude + _ELSEWHERE, backend],
        # Under another name, llvmpipe is not waited for, so it must not draw on other threads.
        env=os.environ | {"force_gl_renderer": "FakeGPU", "LP_NUM_THREADS": "0"} | environment,
        cwd=Path(__file__).parents[4],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    report, water = json.loads(done.stdout), everything("numpy")
    report["same"] = [tuple(pair) for pair in report["history"]] == history(water, 20)
    report["difference"] = np.abs(water.depth - report["depth"]).max()
    return report


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa can be told to imitate an older driver")
def test_auto_picks_fragment_on_an_imitation_mac():
    mac = elsewhere("auto", MESA_GL_VERSION_OVERRIDE="4.1", MESA_EXTENSION_OVERRIDE="-GL_ARB_compute_shader")
    assert (mac["name"], mac["exact"], mac["same"]) == ("fragment", True, True)
    assert "4.1" in mac["reason"]
    assert "OpenGL 4.3" in mac["refusal"]


@pytest.mark.parametrize("precise", [True, False])
@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa can be told to imitate an older driver")
def test_fragment_works_on_opengl_3_3(precise):
    missing = "-GL_ARB_compute_shader" + ("" if precise else " -GL_ARB_gpu_shader5")
    old = elsewhere(
        "auto",
        MESA_GL_VERSION_OVERRIDE="3.3",
        MESA_GLSL_VERSION_OVERRIDE="330",
        MESA_EXTENSION_OVERRIDE=missing,
    )
    assert old["name"] == "fragment"
    assert old["difference"] < 1e-3
    assert old["exact"] == old["same"]
    assert old["exact"] or not precise


def test_auto_falls_back_to_numpy_without_opengl():
    bare = elsewhere("auto", prelude="import sys; sys.modules['pyglet'] = None")
    assert (bare["name"], bare["same"]) == ("numpy", True)
    assert "OpenGL is not available" in bare["reason"]
    assert "OpenGL is not available" in bare["refusal"]


def test_numpy_loads_no_graphics():
    assert elsewhere("numpy")["graphics"] == []
