"""Gathers one frame's lights, and the edges that shade each, in the texels of the light map."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats
from tidewright.systems.render.gl.atlas import Atlas
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.lights import LIGHTS, OCCLUDERS, PointLight2D, edges_of
from tidewright.systems.render.placement import Placement

_SIGNS = {"add": 1.0, "sub": -1.0}
_NO_TEXTURE = (0.0, 0.0, 0.0, 0.0)


class Lamps(NamedTuple):
    """A row for each light that reaches the map."""

    box: Floats
    """The whole texels that it reaches: left, bottom, right and top."""
    source: Floats
    inverse_axes: Floats
    middle: Floats
    height: Floats
    region: Floats
    color: Floats
    shadow_color: Floats
    source_radius: Floats
    mask: NDArray[np.int64]


def shown(tree: Tree, placement: Placement, key: str) -> list[tuple[int, Any]]:
    """The visible nodes of one kind, with their rows. Another's `_draw` may have added some too late."""
    visible, row_of = placement.placed["visible"], placement.row_of
    rows = ((row_of.get(entity_of(node), len(visible)), node) for node in tree.index.callbacks[key])
    return [(row, node) for row, node in rows if row < len(visible) and visible.item(row)]


def _frames(placed: Any, to_map: Floats) -> tuple[Floats, Floats]:
    """The origin and the (2, 2) axes of each row. `to_map` is the world's (2, 3) matrix."""
    cos, sin = np.cos(placed["rotation"]), np.sin(placed["rotation"])
    wide, tall = placed["scale_x"], placed["scale_y"]
    axes = np.stack((cos * wide, -sin * tall, sin * wide, cos * tall), axis=1).reshape(-1, 2, 2)
    return np.column_stack((placed["x"], placed["y"])) @ to_map[:, :2].T + to_map[:, 2], to_map[:, :2] @ axes


def _within(low: Floats, high: Floats, origin: Floats, axes: Floats) -> Floats:
    """The bounds of a box of the map, in the units of each frame."""
    inverse = np.linalg.inv(np.where(np.abs(np.linalg.det(axes))[:, None, None] > 1e-12, axes, np.eye(2)))
    middle = (inverse @ ((low + high) / 2 - origin)[..., None])[..., 0]
    half = np.abs(inverse) @ (high - low) / 2
    return np.hstack((middle - half, middle + half))


def _flame(time: float, entity: int) -> float:
    """From 0 to 1, and out of step with every other."""
    time += entity * 2.399
    return 0.5 + 0.25 * math.sin(7.3 * time) + 0.15 * math.sin(12.9 * time) + 0.1 * math.sin(23.7 * time)


def _numbers(light: PointLight2D, atlas: Atlas, per_metre: float, time: float) -> tuple[float, ...]:
    if light.blend_mode not in _SIGNS:
        raise InvalidValueError(f'The blend_mode of {light!r} is "add" or "sub", not {light.blend_mode!r}.')
    half_x = half_y = light.radius * light.texture_scale
    region = _NO_TEXTURE
    if light.texture:
        half_x, half_y = (
            side * light.texture_scale / PIXELS_PER_METRE / 2 for side in atlas.size_of(light.texture)
        )
        region = atlas.image(light.texture, 2 * half_x * per_metre)
    color, shade = Color.of(light.color), Color.of(light.shadow_color)
    energy = light.energy * color.a * _SIGNS[light.blend_mode]
    if light.flicker:
        energy *= 1 - light.flicker * _flame(time, entity_of(light))
    sizes = half_x, half_y, *light.offset, light.height, light.source_radius
    return *sizes, *region, energy, *color[:3], *shade


def lamps_of(
    tree: Tree, placement: Placement, atlas: Atlas, to_map: Floats, size: Size, time: float
) -> Lamps | None:
    lights = [(row, light) for row, light in shown(tree, placement, LIGHTS) if light.enabled]
    if not lights:
        return None
    placed, per_metre = placement.placed.take([row for row, _ in lights]), math.hypot(*to_map[0, :2])
    if placed["on_screen"].any():
        stray = lights[placed["on_screen"].argmax()][1]
        raise InvalidValueError(f"{stray!r} is in a CanvasLayer, but only the world is lit. Move it out.")
    numbers = np.array([_numbers(light, atlas, per_metre, time) for _, light in lights], float)
    if not (finite := np.isfinite(numbers).all(axis=1)).all():
        raise InvalidValueError(f"The sizes and energy of {lights[finite.argmin()][1]!r} must be finite.")
    half, offset, height, radius, region, energy, color, shade = np.split(
        numbers, [2, 4, 5, 6, 10, 11, 14], 1
    )
    source, axes = _frames(placed, to_map)
    middle, axes = source + (axes @ offset[..., None])[..., 0], axes * half[:, None]
    reach = np.where(region[:, 2:3] > 0, np.abs(axes).sum(axis=2), np.linalg.norm(axes, axis=2))
    box = np.clip(np.hstack((np.floor(middle - reach), np.ceil(middle + reach))), 0, size * 2)
    seen = (box[:, :2] < box[:, 2:]).all(axis=1) & (np.abs(np.linalg.det(axes)) > 1e-6)
    if not seen.any():
        return None
    tint = (
        np.column_stack((placed["red"], placed["green"], placed["blue"])) * placed["alpha"][:, None] * energy
    )
    masks = np.array([light.shadow_item_cull_mask * light.shadow_enabled for _, light in lights], np.int64)
    inverse = np.linalg.inv(axes[seen]).transpose(0, 2, 1).reshape(-1, 4)
    others = middle, height * per_metre + 0.5, region, color * tint, shade[:, :3] * shade[:, 3:] * tint
    rest = (one[seen] for one in (*others, np.maximum(radius, 0) * per_metre, masks))
    return Lamps(box[seen], source[seen], inverse, *rest)


def shading_edges(
    tree: Tree, placement: Placement, to_map: Floats, lamps: Lamps
) -> tuple[NDArray[np.intp], Floats]:
    """For each edge that may shade a lamp: the lamp's row, in order, and the edge's ends from the lamp."""
    occluders = shown(tree, placement, OCCLUDERS) if lamps.mask.any() else []
    occluders = [(row, node) for row, node in occluders if not placement.on_screen(row)]
    if not occluders:
        return np.zeros(0, np.intp), np.zeros((0, 4))
    # An edge matters if it lies between a lamp, which may be out of view, and the texels that it lights.
    low = np.minimum(lamps.box[:, :2], lamps.source) - lamps.source_radius
    high = np.maximum(lamps.box[:, 2:], lamps.source) + lamps.source_radius
    shaped = [node.get_parent() if node.occluder is None else node for _, node in occluders]
    rows = [placement.row_of[entity_of(node)] for node in shaped]
    origin, axes = _frames(placement.placed.take(rows), to_map)
    nears = _within(low.min(axis=0), high.max(axis=0), origin, axes).tolist()
    outlines = list(map(edges_of, shaped, nears))
    owner = np.arange(len(rows)).repeat([len(outline) for outline in outlines])
    own, mirrored = np.concatenate(outlines), (np.linalg.det(axes) < 0)[owner]
    own[mirrored] = own[mirrored, ::-1]
    ends = (
        origin[owner, None] + own[..., :1] * axes[owner, None, :, 0] + own[..., 1:] * axes[owner, None, :, 1]
    )
    masks = np.array([node.occluder_light_mask for _, node in occluders], np.int64)[owner]
    least, most = np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
    near = ((least < high.max(axis=0)) & (most > low.min(axis=0))).all(axis=1) & (
        (most - least).sum(axis=1) > 1e-3
    )
    ends, least, most, masks = ends[near], least[near], most[near], masks[near]
    meets = (lamps.mask[:, None] & masks) != 0
    for axis in (0, 1):
        meets &= (least[:, axis] < high[:, axis, None]) & (most[:, axis] > low[:, axis, None])
    lamp, edge = meets.nonzero()
    return lamp, (ends[edge] - lamps.source[lamp, None]).reshape(-1, 4)
