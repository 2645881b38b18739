"""Without a display, the context goes to a real GPU if there is one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tidewright.systems.gpu import context

SOFTWARE, REAL = b"EGL_MESA_device_software EGL_EXT_device_drm_render_node", b"EGL_EXT_device_drm"


@pytest.mark.parametrize(
    ("devices", "chosen"),
    [([], 0), ([SOFTWARE], 0), ([REAL, SOFTWARE], 0), ([SOFTWARE, REAL, REAL], 1)],
)
def test_a_real_gpu_is_preferred_to_software(devices, chosen):
    assert context._first_real_gpu(devices) == chosen


@pytest.mark.skipif(sys.platform != "linux", reason="EGL is only used on Linux")
def test_mesas_software_device_is_recognised():
    if not context.gpu().software:
        pytest.skip("Mesa's software renderer is not in use")
    assert any(b"EGL_MESA_device_software" in names for names in context._egl_devices())


@pytest.mark.parametrize(
    ("best", "backend"), [("4.5", "compute"), ("4.3", "compute"), ("4.1", "fragment"), ("3.3", "fragment")]
)
def test_a_driver_that_gives_only_what_is_asked_for_gives_its_best(best, backend):
    if not context.gpu().software:
        pytest.skip("only Mesa can be told to imitate an older driver")
    if sys.platform == "win32":
        pytest.skip("on Windows, pyglet asks for no version, and the driver gives its best")
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("drivers.py")],
        env=os.environ
        | {"MESA_GL_VERSION_OVERRIDE": best, "force_gl_renderer": "FakeGPU", "LP_NUM_THREADS": "0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert (found["version"], found["backend"]) == (round(100 * float(best)), backend)


@pytest.mark.parametrize(
    ("screen", "scale", "pixels"),
    [
        ((1920, 1080), 1.0, (1280, 720)),
        ((1920, 1080), 1.25, (1600, 900)),
        ((1920, 1080), 1.5, (1600, 900)),
        ((1366, 768), 1.0, (1152, 648)),
        ((3840, 2160), 2.0, (2560, 1440)),
        ((1080, 1920), 1.0, (1040, 585)),
    ],
)
def test_the_window_fits_the_screen_at_any_scaling(screen, scale, pixels):
    context.gpu()
    from tidewright.systems.gpu.window import fitted

    width, height = fitted(context.WINDOW_SIZE, (screen[0] / scale, screen[1] / scale))
    assert (int(width * scale), int(height * scale)) == pixels
