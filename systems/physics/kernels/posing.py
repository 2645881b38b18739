"""Gives a fluid its hulls, and describes each as the sums over its probes need it."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import ONE, ZERO, Float, greater, lesser
from tidewright.systems.physics.kernels.hull_records import Fittings, Floater, Hulls, Outline, Outlines, Water
from tidewright.systems.physics.kernels.placing import length
from tidewright.systems.physics.kernels.sum_records import KNOWN, LARGEST, NEW, ORPHAN, Berth, Pose, tamed
from tidewright.systems.physics.kernels.wetting import place_of, placed

STRIP_WIDTH, FEWEST_STRIPS, MOST_STRIPS = 0.25, 4, 64
NARROWEST = Float(1e-5)


@inlined
def _cut_strips(body: Floater, shape: Outline, texels: Matrix[Float], pose: Pose) -> int:
    """Returns how many. A disc's polygon does not turn, or it would come to rest on one of its sides."""
    if shape.disc and abs(body.scale_x) == abs(body.scale_y):
        pose.long, pose.broad, pose.turn_sin, pose.turn_cos = abs(pose.long), abs(pose.broad), ZERO, ONE
    left, right, top = LARGEST, -LARGEST, -LARGEST
    for at in range(shape.first_edge, shape.last_edge):
        x, y = placed(pose, texels[at, 0], texels[at, 1])
        left, right, top = lesser(left, x), greater(right, x), greater(top, y)
    span = length(shape.width * body.scale_x, shape.height * body.scale_y)
    count, width = (
        max(int(min(span / STRIP_WIDTH, MOST_STRIPS)), FEWEST_STRIPS),
        greater(right - left, NARROWEST),
    )
    pose.left, pose.strip, pose.per_strip, pose.top = left, width / Float(count), Float(count) / width, top
    return count


@kernel
def pose_hulls(
    bodies: Array[Floater],
    covered: Array[bool],
    hulls: Hulls,
    fittings: Fittings,
    masses: Array[float],
    outlines: Outlines,
    waters: Array[Water],
    fluids: Array[int],
    poses: Array[Pose],
    numbers: Array[Float],
    berths: Array[Berth],
) -> tuple[int, int]:
    """Takes the hulls that it covers, that notice it, and that have no fluid. Counts them and their probes.

    `fluids` has the entities of all that there are, and `numbers` is a view of `poses`.
    """
    water, count, probes = waters[0], 0, 0
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid or not (covered[index] and body.mask & water.layer):
            continue
        pose, berth, shape = poses[count], berths[count], outlines.shapes[body.outline]
        body.fluid, body.pose, count = water.entity, count, count + 1
        berth.entity = body.entity
        berth.x, berth.y = body.pivot_x - water.x + body.arm_x, body.pivot_y - water.y + body.arm_y

        long, broad, thickness = shape.width * body.scale_x, shape.height * body.scale_y, hulls.thickness[row]
        unit = body.unit = max(abs(long), abs(broad))
        per_unit, carried = 1 / unit, 0.0
        pose.long, pose.broad = Float(long * per_unit), Float(broad * per_unit)
        pose.sin = pose.turn_sin = Float(body.sin)
        pose.cos = pose.turn_cos = Float(body.cos)
        if water.side_view:
            first, last, height = shape.first_edge, shape.last_edge, berth.y
            own = _cut_strips(body, shape, outlines.texels, pose)
            body.plan, body.bulk = unit * thickness, unit * unit * thickness
            body.top = body.pivot_y + body.arm_y + float(pose.top) * unit
            carried = min(hulls.carried[row, 0], hulls.carried[row, 1])
        else:
            first, last, height = shape.first_patch, shape.last_patch, hulls.elevation[row]
            own, body.plan, body.bulk = (last - first) // 2, body.area, body.area
            pose.left = pose.strip = pose.per_strip = pose.top = ZERO
        pose.first, pose.last, probes = Float(probes), Float(probes + own), probes + own
        pose.first_texel, pose.last_texel, pose.share = Float(first), Float(last), ONE / Float(own)
        pose.column = pose.row = pose.part_x = pose.part_y = ZERO
        pose.unit, pose.per_unit = Float(unit), Float(per_unit)
        pose.arm_x, pose.arm_y = Float(body.arm_x * per_unit), Float(body.arm_y * per_unit)
        pose.vx, pose.vy, pose.spin = Float(body.vx), Float(body.vy), Float(body.spin * unit)
        pose.pitch, pose.roll = Float(hulls.pitch[row] * unit), Float(hulls.roll[row] * unit)
        pose.height, pose.thickness, pose.drop = (
            Float(height),
            Float(thickness),
            Float(hulls.drop_height[row]),
        )
        pose.along, pose.across = Float(fittings.drag_along[row]), Float(fittings.drag_across[row])
        pose.quadratic, pose.drift = Float(fittings.drag_quadratic[row]), Float(fittings.drift_gain[row])
        per_mass = 1 / (water.density * body.bulk)
        pose.weight = Float(masses[row] * per_mass)
        pose.most = Float((masses[row] + carried) * per_mass * (0.5 / water.delta))
        pose.lifting = Float(0.5 * fittings.lift_slope[row] * (per_unit if water.side_view else 1.0))
        pose.trim, pose.character = Float(fittings.trim[row]), Float(body.character)
        pose.last_level = Float(hulls.water_level[row] - (water.y if water.side_view else 0.0))
        pose.answer, pose.handedness = -ONE, ONE if pose.long * pose.broad > 0 else -ONE

        body.orphan = hulls.water[row] != 0
        for at in range(len(fluids)):
            body.orphan = body.orphan and fluids[at] != hulls.water[row]
        pose.acquaintance = KNOWN if hulls.water[row] == water.entity else ORPHAN if body.orphan else NEW
    for index in range(len(numbers) // len(poses) * count):  # all at once, since this loop is vectorised
        numbers[index] = tamed(numbers[index], LARGEST)
    return count, probes


@kernel
def place_probes(
    poses: Array[Pose], berths: Array[Berth], texels: Matrix[Float], side_view: bool, points: Matrix[float]
) -> None:
    """A row of x and a row of y, from the fluid's origin. A strip's y is that of the centre of mass."""
    for index in range(len(poses)):
        pose, berth = poses[index], berths[index]
        for number in range(int(pose.last - pose.first)):
            (x, y), at = place_of(pose, texels, number, side_view), int(pose.first) + number
            y = -pose.arm_y if side_view else y
            points[0, at], points[1, at] = berth.x + float(x * pose.unit), berth.y + float(y * pose.unit)
