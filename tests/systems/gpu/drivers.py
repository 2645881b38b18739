"""Run as a program: opens the context on a driver like NVIDIA's, and prints what the engine makes of it.

Mesa gives its best version whatever is asked for. NVIDIA gives exactly what is asked for.
"""

import gc
import json

import moderngl

from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver import choose_backend


def asked_for(context):
    import arcade

    config = arcade.get_window().config
    return 100 * config.major_version + 10 * config.minor_version


if __name__ == "__main__":
    moderngl.Context.version_code = property(asked_for, lambda context, value: None)
    window = gpu().window
    gc.collect()  # of the windows that were refused
    found = {"version": gpu().gl.version_code, "backend": choose_backend().name}
    print(json.dumps(found | {"pixels": window.get_framebuffer_size()}))
