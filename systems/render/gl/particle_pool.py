"""The GPU side of a `GPUParticles2D`: two buffers, oldest particle first, that swap each frame."""

from __future__ import annotations

from collections import deque

import numpy as np
from arcade import gl
from numpy.typing import NDArray

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Pose
from tidewright.systems.render.gl.frame import Frame, Toolkit, set_uniforms
from tidewright.systems.render.particles import Burst, GPUParticles2D
from tidewright.systems.render.protocols import Painter, fields_for

FLOATS = 12
STRIDE = 4 * FLOATS
LONGEST_STEP = 0.1
FIRST_FLUID_UNIT = 1


class _Store:
    def __init__(self, kit: Toolkit, capacity: int) -> None:
        context = kit.context
        self.buffer = context.buffer(reserve=capacity * STRIDE, usage="dynamic")
        moving = gl.BufferDescription(self.buffer, "4f 4f 4f", ["motion", "life", "tint"])
        drawn = gl.BufferDescription(self.buffer, "4f 4f 4f", ["motion", "life", "own_tint"], instanced=True)
        self.to_move = context.geometry([moving], mode=context.POINTS)
        self.to_draw = context.geometry([kit.corners, drawn], mode=context.TRIANGLES)


class ParticlePool(Painter[GPUParticles2D]):
    def __init__(self, kit: Toolkit) -> None:
        self._kit = kit
        self._random = np.random.default_rng(0)
        self.count = self._capacity = 0
        self._stores: list[_Store] = []
        self._cohorts: deque[tuple[float, int]] = deque()
        """When each frame's births are all dead, and how many they are."""
        self._frame_time: float | None = None
        self._clock = 0.0

    def paint(self, node: GPUParticles2D, frame: Frame) -> None:
        delta = 0.0 if self._frame_time is None else frame.time - self._frame_time
        self._frame_time = frame.time
        if not -LONGEST_STEP < delta < node.lifetime:  # a replay has jumped
            self.clear()
            delta = 0.0
        delta = min(max(delta, 0.0), LONGEST_STEP) * node.can_process() * node.get_tree().time_scale
        self._clock += delta
        if node.emitting:
            steady = Burst(frame.time, frame.pose.position, node.rate * delta, (0, 0), 1.0, Color())
            node._bursts.append(steady)
        born = self._births(node, frame)[-node.amount :] if node._bursts and node.amount > 0 else None
        if delta > 0 or born is not None:
            self._advance(node, delta, np.zeros((0, FLOATS), np.float32) if born is None else born)
        if self.count:
            self._draw(node, frame)

    def clear(self) -> None:
        self.count = 0
        self._cohorts.clear()

    def warm_up(self, node: GPUParticles2D, frame: Frame) -> None:
        """Move and draw one particle of no size, in a pool of its own."""
        if node.amount > 0:
            pool = ParticlePool(self._kit)
            for _ in range(2):
                pool._advance(node, 0.0, np.full((1, FLOATS), 1e-9, np.float32))
            pool._draw(node, frame)

    def _births(self, node: GPUParticles2D, frame: Frame) -> NDArray[np.float32]:
        rows = [
            (frame.time - b.time, b.number, b.power, *b.position, *b.velocity, *b.color) for b in node._bursts
        ]
        node._bursts.clear()
        bursts, random = np.array(rows), self._random.random
        bursts = bursts[np.abs(bursts[:, 0]) < node.lifetime]
        counts = np.clip(bursts[:, 1] * frame.quality + random(len(bursts)), 0, node.amount).astype(np.intp)
        each = np.repeat(bursts, counts, axis=0)
        count, age = len(each), np.maximum(each[:, :1], 0.0)

        def polar(angle: NDArray[np.float64], length: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.stack((np.cos(angle) * length, np.sin(angle) * length), axis=1)

        # Within a narrow spread most go near the middle, as a jet's do.
        lean = random(count) * 2 - 1 if node.spread >= np.pi else random(count) - random(count)
        speed = (node.speed[0] + (node.speed[1] - node.speed[0]) * random(count)) * each[:, 2]
        velocity = polar(node.direction + node.spread * lean, speed) + each[:, 5:7]
        scatter = polar(random(count) * 2 * np.pi, np.sqrt(random(count)) * node.emission_radius)
        # A burst from ticks that were not drawn has already flown for a while.
        rate = max(node.damping, 1e-3)
        terminal, kept = np.array(node.gravity) / rate, np.exp(-rate * age)
        flown = terminal * age + (velocity - terminal) * (1 - kept) / rate
        if node.flow and node.gravity[1]:  # the fluid may have caught it, so it falls no lower than it began
            flown[:, 1] = np.maximum(flown[:, 1], 0.0)
        position, velocity = scatter + each[:, 3:5] + flown, terminal + (velocity - terminal) * kept
        life = random((count, 3)) * (0.4 * node.lifetime, 0.6, 2.0) + (0.6 * node.lifetime, 0.7, -1.0)
        if node.dies_in_water:  # one that has fallen below where it began is most likely in it
            age = np.where((flown[:, 1:] < 0) & (age > LONGEST_STEP), node.lifetime, age)
        return np.hstack((position, velocity, age, life, each[:, 7:]), dtype=np.float32)

    def _advance(self, node: GPUParticles2D, delta: float, born: NDArray[np.float32]) -> None:
        dead = 0
        while self._cohorts and self._cohorts[0][0] <= self._clock:
            dead += self._cohorts.popleft()[1]
        while self._cohorts and (excess := self.count - dead + len(born) - node.amount) > 0:
            expiry, number = self._cohorts.popleft()
            dead += min(number, excess)
            if number > excess:
                self._cohorts.appendleft((expiry, number - excess))
        survivors, source = self.count - dead, self._stores[0] if self._stores else None
        self.count = survivors + len(born)
        if self.count > self._capacity:
            self._capacity = max(min(2 * self.count, node.amount), 64)
            self._stores = [_Store(self._kit, self._capacity) for _ in range(2)]
        self._stores.reverse()
        if source is not None and survivors:
            mover = self._mover(node, delta)
            source.to_move.transform(mover, self._stores[0].buffer, first=dead, vertices=survivors)
        if len(born):
            self._stores[0].buffer.write(born.tobytes(), offset=survivors * STRIDE)
            self._cohorts.append((self._clock + node.lifetime, len(born)))

    def _mover(self, node: GPUParticles2D, delta: float) -> gl.Program:
        fluid = fields_for(node) if node.flow or node.dies_in_water else None
        defines = {"FLUID": int(fluid is not None), "SIDE_VIEW": int(fluid is not None and fluid.side_view)}
        program = self._kit.program("render/particle_step.vert.glsl", None, **defines)
        if fluid is not None:
            area = (*fluid.origin, *fluid.size)
            set_uniforms(program, {"fluid_area": area, **fluid.bind(FIRST_FLUID_UNIT)})
        settings = {"gravity": node.gravity, "damping": node.damping, "flow": node.flow}
        set_uniforms(program, {"delta": delta, "dies_in_water": float(node.dies_in_water), **settings})
        return program

    def _draw(self, node: GPUParticles2D, frame: Frame) -> None:
        atlas = self._kit.atlas
        program = self._kit.program("render/particle.vert.glsl", "render/image.frag.glsl", TINTED=1)
        width, height = atlas.size_of(node.texture)
        uniforms = {
            "to_clip": frame.to_clip(Pose()),
            "region": atlas.image(node.texture, max(node.size) * frame.layer_to_pixels.scale.x),
            "size": node.size,
            "aspect": height / width,
            "spin": node.spin,
            "additive": float(node.additive),
            "color": Color.of(node.color),
            "end_color": Color.of(node.end_color or node.color),
            "MODULATE": frame.modulate,
        }
        set_uniforms(program, uniforms)
        atlas.texture.use(0)
        self._stores[0].to_draw.render(program, vertices=6, instances=self.count)
