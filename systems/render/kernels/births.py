"""New particles, as shaders/render/particle_step.vert.glsl reads them."""

import math
from typing import NamedTuple

from tidewright.ecs.world.kernels import Matrix, kernel
from tidewright.systems.render.item import Single

LONGEST_STEP = 0.1
COUNT, AGE, POWER, X, Y, VX, VY, COLOR = range(8)
"""The columns of a burst."""


class Emitter(NamedTuple):
    direction: float
    spread: float
    slowest: float
    fastest: float
    radius: float
    damping: float
    gravity_x: float
    gravity_y: float
    lifetime: float
    floats: bool
    dies_in_water: bool


@kernel
def give_birth(
    emitter: Emitter, bursts: Matrix[float], aim: Matrix[float], life: Matrix[float], born: Matrix[Single]
) -> None:
    """`aim` and `life` are random. `aim` has one or two rows for directions, then speeds and places."""
    rate, index, last = max(emitter.damping, 1e-3), 0, len(aim) - 1
    terminal_x, terminal_y = emitter.gravity_x / rate, emitter.gravity_y / rate
    for burst in range(len(bursts)):
        age = max(bursts[burst, AGE], 0.0)
        kept = math.exp(-rate * age)
        for _ in range(int(bursts[burst, COUNT])):
            # Within a narrow spread most go near the middle, as a jet's do.
            lean = aim[0, index] * 2 - 1 if last == 3 else aim[0, index] - aim[1, index]
            angle = emitter.direction + emitter.spread * lean
            speed = emitter.slowest + (emitter.fastest - emitter.slowest) * aim[last - 2, index]
            excess_x = math.cos(angle) * speed * bursts[burst, POWER] + bursts[burst, VX] - terminal_x
            excess_y = math.sin(angle) * speed * bursts[burst, POWER] + bursts[burst, VY] - terminal_y
            # A burst from ticks that were not drawn has already flown for a while.
            flown_x = terminal_x * age + excess_x * (1 - kept) / rate
            flown_y = terminal_y * age + excess_y * (1 - kept) / rate
            if emitter.floats:  # the fluid may have caught it, so it falls no lower than it began
                flown_y = max(flown_y, 0.0)
            bearing, distance = aim[last - 1, index] * math.tau, math.sqrt(aim[last, index]) * emitter.radius
            born[index, 0] = bursts[burst, X] + math.cos(bearing) * distance + flown_x
            born[index, 1] = bursts[burst, Y] + math.sin(bearing) * distance + flown_y
            born[index, 2], born[index, 3] = terminal_x + excess_x * kept, terminal_y + excess_y * kept
            # One that has fallen below where it began is most likely in the water.
            drowned = emitter.dies_in_water and flown_y < 0 and age > LONGEST_STEP
            born[index, 4] = emitter.lifetime if drowned else age
            born[index, 5] = (0.6 + 0.4 * life[index, 0]) * emitter.lifetime
            born[index, 6], born[index, 7] = 0.7 + 0.6 * life[index, 1], 2 * life[index, 2] - 1
            for channel in range(4):
                born[index, 8 + channel] = bursts[burst, COLOR + channel]
            index += 1
