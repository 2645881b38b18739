"""The GPU side of a `GPUParticles2D`: two buffers, oldest particle first, that swap each frame."""

from __future__ import annotations

import math
from collections import deque
from typing import Any

import numpy as np
from arcade import gl
from numpy.typing import NDArray

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import IDENTITY
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.kernels.births import LONGEST_STEP, Emitter, give_birth
from tidewright.systems.render.particles import Burst, GPUParticles2D
from tidewright.systems.render.protocols import Painter

_STEP = "render/particle_step.vert.glsl"
FLOATS = 12
STRIDE = 4 * FLOATS
_NONE = np.zeros((0, FLOATS), np.float32)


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
        self._given: object = None
        self._look: tuple[float, ...] = ()

    def is_idle(self, node: GPUParticles2D, time: float) -> bool:
        if self.count or node.emitting or node._bursts:
            return False
        self._frame_time = time
        return True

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
        born = self._births(node, frame)[-node.amount :] if node._bursts and node.amount > 0 else _NONE
        if delta > 0 or len(born):
            self._advance(node, frame, delta, born)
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
                pool._advance(node, frame, 0.0, np.full((1, FLOATS), 1e-9, np.float32))
            pool._draw(node, frame)

    def _births(self, node: GPUParticles2D, frame: Frame) -> NDArray[np.float32]:
        fresh = [burst for burst in node._bursts if abs(frame.time - burst.time) < node.lifetime]
        node._bursts.clear()
        random, bursts, total = self._random.random, [], 0
        for time, position, number, velocity, power, color in fresh:
            if (count := min(number * frame.quality + random(), node.amount)) >= 1:
                bursts.append((int(count), frame.time - time, power, *position, *velocity, *color))
                total += int(count)
        if not total:
            return _NONE
        (slowest, fastest), (gravity_x, gravity_y) = node.speed, node.gravity
        numbers = node.direction, node.spread, slowest, fastest, node.emission_radius, node.damping
        flags = bool(node.flow and gravity_y), bool(node.dies_in_water)
        emitter = Emitter._make((*map(float, (*numbers, gravity_x, gravity_y, node.lifetime)), *flags))
        aim, life = random((4 if node.spread >= math.pi else 5, total)), random((total, 3))
        born: NDArray[Any] = np.empty((total, FLOATS), np.float32)
        give_birth(emitter, np.array(bursts, float).reshape(len(bursts), 11), aim, life, born)
        return born

    def _advance(self, node: GPUParticles2D, frame: Frame, delta: float, born: NDArray[np.float32]) -> None:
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
            mover = self._mover(node, frame, delta)
            source.to_move.transform(mover, self._stores[0].buffer, first=dead, vertices=survivors)
        if len(born):
            self._stores[0].buffer.write(born.tobytes(), offset=survivors * STRIDE)
            self._cohorts.append((self._clock + node.lifetime, len(born)))

    def _mover(self, node: GPUParticles2D, frame: Frame, delta: float) -> gl.Program:
        fluid = frame.fluids.find(node) if node.flow or node.dies_in_water else None
        side_view = int(fluid is not None and fluid.side_view)
        program = self._kit.program(_STEP, None, FLUID=int(fluid is not None), SIDE_VIEW=side_view)
        uniforms = {"delta": delta, "gravity": node.gravity, "damping": node.damping}
        if fluid is not None:
            uniforms |= frame.fluids.bind(fluid)
            uniforms["fluid_area"] = (*fluid.origin, *fluid.size)
            uniforms["flow"], uniforms["dies_in_water"] = node.flow, float(node.dies_in_water)
        set_uniforms(program, uniforms)
        return program

    def _draw(self, node: GPUParticles2D, frame: Frame) -> None:
        atlas, color, end_color = (
            self._kit.atlas,
            Color.of(node.color),
            Color.of(node.end_color or node.color),
        )
        given = (
            node.texture,
            *node.size,
            node.spin,
            color,
            end_color,
            frame.layer_to_pixels.scale.x,
            atlas.edition,
        )
        if given != self._given:
            width, height = atlas.size_of(node.texture)
            region = atlas.image(node.texture, max(node.size) * frame.layer_to_pixels.scale.x)
            self._look = *region, *color, *end_color, *node.size, height / width, node.spin
            self._given = given
        program = self._kit.program("render/particle.vert.glsl", "render/image.frag.glsl", TINTED=1)
        uniforms = {"look": self._look, "additive": float(node.additive), "MODULATE": frame.modulate}
        set_uniforms(program, {"to_clip": frame.to_clip(IDENTITY), **uniforms})
        atlas.texture.use(0)
        self._stores[0].to_draw.render(program, vertices=6, instances=self.count)
