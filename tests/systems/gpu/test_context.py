"""Without a display, the context goes to a real GPU if there is one."""

import sys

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
