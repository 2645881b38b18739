"""Chooses a liquid's device, and checks that this machine's GPU gets the CPU's answers."""

from __future__ import annotations

import functools

from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.systems.gpu.backend import BACKENDS
from tidewright.systems.gpu.context import GpuUnavailableError, gpu
from tidewright.systems.gpu.devices import CpuDevice, Device, GlDevice
from tidewright.systems.liquid.solver.rehearsal import rehearse


def device_for(backend: str) -> Device:
    """The liquid has no fragment shaders, so `fragment` gets the CPU."""
    if backend not in BACKENDS:
        raise InvalidValueError(f"There is no back end {backend!r}.{suggestion(str(backend), BACKENDS)}")
    if backend == "compute" and (fault := _fault(software=True)):
        raise GpuUnavailableError(f"The liquid's back end 'compute' cannot be used: {fault}")
    on_gpu = backend == "compute" or (backend == "auto" and not _fault(software=False))
    return GlDevice() if on_gpu else CpuDevice()


@functools.cache
def _fault(software: bool) -> str:
    """Why compute shaders should not run it, if there is a reason. It also compiles them all."""
    try:
        device = gpu()
        if device.gl.version_code < 430:
            return "Compute shaders need OpenGL 4.3."
        if device.software and not software:
            return "Software rendering is slower than the CPU's own kernels."
        found = rehearse(GlDevice())
    except Exception as error:  # a driver may reject a shader in any way it likes
        return " ".join(str(error).split())[:300]
    return "" if found == rehearse(CpuDevice()) else f"{device.renderer} does not give the CPU's answers."
