"""A pass gives the same bits as a kernel and as a compute shader, and what could not is refused."""

import moderngl
import numpy as np
import pytest

from tidewright.ecs.world.kernels import Array, Record, inlined, kernel
from tidewright.systems.gpu.devices import CpuDevice, GlDevice
from tidewright.systems.gpu.passes import Int, across, atomic_add
from tidewright.systems.gpu.scalars import HALF, Float, reciprocal, root
from tidewright.systems.gpu.translation import Shader


class Size(Record):
    count: Int
    scale: Float


class Pair(Record):
    a: Float
    b: Float
    hits: Int


@inlined
def mixed(pair: Pair, size: Size) -> tuple[Float, Float]:
    return pair.a * pair.b + size.scale, root(abs(pair.a)) * reciprocal(abs(pair.b) + HALF)


@kernel
def churn(pairs: Array[Pair], counts: Array[Int], size: Size, turns: int) -> None:
    for index in across(1, size.count):
        pair = pairs[index]
        if not -Float(0.9) < pair.a < Float(0.9):
            continue
        for turn in range(turns):
            if turn & 1 == 1 or pair.b > Float(3):
                continue
            a, b = mixed(pair, size)
            a, b = b, a
            pair.a, pair.b = a - b, b if a > b else -a
        pairs[0].hits += int(Float(100) * pair.a) >> 1
        atomic_add(counts, index & 3, 1)


def test_both_devices_give_the_same_bits_and_keep_what_they_hold_as_it_grows():
    pairs, results = Pair.zeros(1000), []
    pairs["a"], pairs["b"] = np.random.default_rng(1).uniform(-1, 1, (2, 1000))
    for device in (CpuDevice(), GlDevice()):
        device.reserve("pairs", Pair, 1000)
        device.reserve("counts", Int, 4)
        device.write("pairs", pairs)
        device.configure(Size.one(count=999, scale=0.3))
        for room in (1000, 5000):
            device.reserve("pairs", Pair, room)
            device.run(churn, 3)
        results.append((device.read("pairs", 1001), device.read("counts", 4)))
    (cpu, counts), (gpu, same_counts) = results
    assert (cpu.tobytes(), counts.tolist()) == (gpu.tobytes(), same_counts.tolist())
    assert cpu[999] == pairs[999]
    assert (cpu["a"][:1000] != pairs["a"]).sum() > 850 < counts.sum()


def divides(pairs: Array[Pair], size: Size) -> None:
    for index in across(size.count):
        pairs[index].a = pairs[index].a / size.scale


def widens(pairs: Array[Pair], size: Size) -> None:
    for index in across(size.count):
        pairs[index].a = 0.5 * pairs[index].a


def mixes(pairs: Array[Pair], size: Size) -> None:
    for index in across(size.count):
        pairs[index].a = size.scale * index


def guesses(pairs: Array[Pair], size: Size) -> None:
    for index in across(size.count):
        pairs[index].a = max(size.scale, HALF)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (divides, r"In divides, `pairs\[index\].a / size.scale` has no GLSL"),
        (widens, "`0.5` is not a whole number or a Float"),
        (mixes, "`index` is int, where float is needed"),
        (guesses, "is float, where int is needed"),
    ],
)
def test_what_would_differ_is_refused(function, message):
    with pytest.raises(TypeError, match=message):
        Shader(function)


def test_an_abandoned_device_s_buffers_are_freed():
    device = GlDevice()
    device.reserve("counts", Int, 4)
    buffer = device.buffers["counts"]
    del device
    GlDevice()
    assert isinstance(buffer.mglo, moderngl.InvalidObject)
