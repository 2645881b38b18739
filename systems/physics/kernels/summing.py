"""Sums a fluid's forces over each hull's probes. shaders/water/coupling/sum.glsl mirrors it, to the bit."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import (
    ONE,
    TINY,
    TWO,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    lesser,
    per,
    root,
    unsigned,
)
from tidewright.systems.physics.kernels.hull_records import G
from tidewright.systems.physics.kernels.sum_records import (
    KNOWN,
    ORPHAN,
    STRANDED,
    Pose,
    Probe,
    Sample,
    Sums,
)
from tidewright.systems.physics.kernels.wetting import (
    Edge,
    floor_of,
    patch_of,
    place_edges,
    wet_patch,
    wet_strip,
)

ONE_G = Float(G)
FASTEST_RISE = Float(8)  # m/s
PER_PLANING_DEPTH = Float(1 / 0.1)  # a bottom is wholly wetted at 0.1 m
STEEPEST_ATTACK = Float(0.5)  # rad
MOST_LIFT = Float(6)
"""In weights: of planing, and of the upthrust on a character, whose script sets its velocity."""
MOST_PLANING = MOST_LIFT * ONE_G


@inlined
def _take_means(
    pose: Pose, texels: Matrix[Float], samples: Array[Sample], side_view: bool, sums: Sums
) -> None:
    """Heights are summed as differences, so that what is level reads as exactly level."""
    first = int(pose.first)
    base, ground = samples[first].level, floor_of(samples[first])
    level = floor = flow_x = flow_y = ZERO
    for number in range(int(pose.last) - first):
        sample = samples[unsigned(first + number)]
        share = pose.share if side_view else texels[patch_of(pose, number) + unsigned(1), 0]
        level, floor = level + share * (sample.level - base), floor + share * (floor_of(sample) - ground)
        flow_x, flow_y = flow_x + share * sample.flow_x, flow_y + share * sample.flow_y
    sums.level, sums.floor, sums.flow_x, sums.flow_y = base + level, ground + floor, flow_x, flow_y


@inlined
def _measure_strips(pose: Pose, samples: Array[Sample], probes: Array[Probe], sums: Sums) -> None:
    slope = height = perimeter = leverage = by_x = by_xx = spread = ZERO
    for at in range(unsigned(int(pose.first)), unsigned(int(pose.last))):
        probe = probes[at]
        x = probe.x + pose.arm_x
        slope, height = slope + samples[at].slope_x, height + probe.height
        perimeter, leverage = perimeter + probe.perimeter, leverage + probe.leverage
        by_x, by_xx = by_x + probe.waterplane * x, by_xx + probe.waterplane * x * x
        spread += probe.waterplane * probe.spread_x
    sums.a, sums.b, sums.c = slope * pose.share, height, leverage * per(greater(perimeter, TINY))
    sums.d, sums.e, sums.f = by_x, by_xx, spread


@inlined
def _measure_patches(
    pose: Pose, texels: Matrix[Float], samples: Array[Sample], probes: Array[Probe], sums: Sums
) -> None:
    """The moments of its upthrust, and the ground's slope by least squares."""
    first, sin, cos = int(pose.first), pose.sin, pose.cos
    pitching = rolling = rise_ahead = rise_aside = spread_ahead = spread_aside = ZERO
    for number in range(int(pose.last) - first):
        at, patch = unsigned(first + number), patch_of(pose, number)
        probe, sample = probes[at], samples[at]
        ahead, aside = texels[patch, 0] * pose.long, texels[patch, 1] * pose.broad
        pitch = (sample.slope_x * cos + sample.slope_y * sin) * pose.unit - pose.pitch
        roll = (sample.slope_y * cos - sample.slope_x * sin) * pose.unit - pose.roll
        pitching += probe.volume * ahead + probe.waterplane * probe.spread_x * pitch
        rolling += probe.volume * aside + probe.waterplane * probe.spread_y * roll
        height = floor_of(sample) - sums.floor
        rise_ahead, spread_ahead = rise_ahead + ahead * height, spread_ahead + ahead * ahead
        rise_aside, spread_aside = rise_aside + aside * height, spread_aside + aside * aside
    sums.c, sums.d = pitching, rolling
    sums.e = rise_ahead * per(greater(spread_ahead, TINY))
    sums.f = rise_aside * per(greater(spread_aside, TINY))


@inlined
def _planing(
    pose: Pose, probe: Probe, slip_x: Float, slip_y: Float, slope_x: Float, slope_y: Float, side_view: bool
) -> tuple[Float, Float, Float]:
    """Lift, in proportion to the wetted area and the angle of attack: its x and y, and what is upwards."""
    speed = slip_x if side_view else slip_x * pose.cos + slip_y * pose.sin
    way = -ONE if speed < ZERO else ONE
    if side_view:
        way_x, way_y = way, ZERO
        attack = ((-pose.sin if pose.cos < ZERO else pose.sin) - slope_x) * way
        wetted = lesser(probe.volume * pose.unit * PER_PLANING_DEPTH, probe.bottom)
    else:
        way_x, way_y = way * pose.cos, way * pose.sin
        attack = slope_x * way_x + slope_y * way_y
        wetted = probe.bottom * lesser(probe.immersion * PER_PLANING_DEPTH, ONE)
    attack = bounded(pose.trim + attack, ZERO, STEEPEST_ATTACK)
    lift = lesser(pose.lifting * wetted * attack * speed * speed, MOST_PLANING * (pose.weight * pose.share))
    return -lift * attack * way_x, lift if side_view else -lift * attack * way_y, lift


@inlined
def _sum_forces(
    pose: Pose,
    samples: Array[Sample],
    probes: Array[Probe],
    more_x: Float,
    more_y: Float,
    rest_level: Float,
    side_view: bool,
    sums: Sums,
) -> Float:
    """Buoyancy, drag, wave drift and planing lift. Returns the y of buoyancy."""
    per_volume, sin, cos = per(greater(sums.volume, TINY)), pose.sin, pose.cos
    weight, most, rise = pose.weight * per_volume, pose.most * per_volume, sums.rise if side_view else ZERO
    gravity = ONE_G * (lesser(MOST_LIFT * weight, ONE) if pose.character else ONE)
    # Quadratic drag acts on all that it displaces, and the rest on no more than its own mass.
    own = lesser(weight, ONE)
    linear_along, linear_across, gain = own * pose.along, own * pose.across, own * pose.drift
    push_x = push_y = drag_x = drag_y = drift_x = drift_y = lift_x = lift_y = ZERO
    support = torque = drag_torque = resistance = spin_damping = ZERO
    for at in range(unsigned(int(pose.first)), unsigned(int(pose.last))):
        probe, sample = probes[at], samples[at]
        if probe.volume <= ZERO:
            continue
        x, y = probe.x + pose.arm_x, probe.y + pose.arm_y
        slope_x, slope_y = sample.slope_x + more_x, sample.slope_y + more_y
        # Pressure acts along the surface's normal, so a hull slides down the face of a wave.
        upthrust = gravity * probe.volume
        force_x, force_y = -upthrust * slope_x, upthrust if side_view else -upthrust * slope_y
        push_x, push_y, support = push_x + force_x, push_y + force_y, support + upthrust

        drift = gain * (sample.level - rest_level) * probe.volume
        drift_x, drift_y = drift_x + drift * sample.flow_x, drift_y + drift * sample.flow_y
        force_x, force_y = force_x + drift * sample.flow_x, force_y + drift * sample.flow_y

        slip_x = pose.vx - pose.spin * y - sample.flow_x
        slip_y = pose.vy + pose.spin * x - (sample.flow_y + rise)
        if pose.lifting:
            along, across, lift = _planing(pose, probe, slip_x, slip_y, slope_x, slope_y, side_view)
            lift_x, lift_y, support = lift_x + along, lift_y + across, support + lift
            force_x, force_y = force_x + along, force_y + across
        torque += x * force_y - y * force_x

        quadratic = pose.quadratic * root(slip_x * slip_x + slip_y * slip_y)
        resist_along = probe.volume * lesser(linear_along + quadratic, most)
        resist_across = probe.volume * lesser(linear_across + quadratic, most)
        along = -resist_along * (slip_x * cos + slip_y * sin)
        across = -resist_across * (slip_y * cos - slip_x * sin)
        force_x, force_y = along * cos - across * sin, along * sin + across * cos
        resist = greater(resist_along, resist_across)
        turning = resist_across * probe.spread_x + resist_along * probe.spread_y
        drag_x, drag_y, resistance = drag_x + force_x, drag_y + force_y, resistance + resist
        drag_torque += x * force_y - y * force_x - turning * pose.spin
        spin_damping += turning + resist * (x * x + y * y)
    sums.torque, sums.drag_torque, sums.push_x, sums.support = torque, drag_torque, push_x, support
    sums.drift_x, sums.drift_y, sums.drag_x, sums.drag_y = drift_x, drift_y, drag_x, drag_y
    sums.resistance, sums.spin_damping, sums.lift_x, sums.lift_y = resistance, spin_damping, lift_x, lift_y
    return push_y


@inlined
def _total(pose: Pose, probes: Array[Probe], sums: Sums) -> bool:
    """Returns whether all of it is under."""
    volume = bottom = waterplane = exposed = ZERO
    immersion = STRANDED
    for at in range(unsigned(int(pose.first)), unsigned(int(pose.last))):
        probe = probes[at]
        volume, bottom = volume + probe.volume, bottom + (probe.bottom if probe.volume > ZERO else ZERO)
        waterplane, exposed = waterplane + probe.waterplane, exposed + probe.exposed
        immersion = greater(immersion, probe.immersion)
    sums.volume, sums.bottom, sums.waterplane, sums.immersion = volume, bottom, waterplane, immersion
    return bool(exposed == ZERO)


@kernel
def sum_hulls(
    poses: Array[Pose],
    texels: Matrix[Float],
    samples: Array[Sample],
    answers: Matrix[Float],
    side_view: bool,
    rest_level: Float,
    per_delta: Float,
    edges: Array[Edge],
    probes: Array[Probe],
    results: Array[Sums],
    numbers: Array[Float],
) -> None:
    """Fills `probes` and `results`, of which `numbers` is a view.

    An answer is how fast the fluid's own surface was rising, and what to add to the sampled slope for its
    mean over the tick.
    """
    for index in range(len(poses)):
        pose, sums = poses[index], results[index]
        first, count = int(pose.first), int(pose.last - pose.first)
        _take_means(pose, texels, samples, side_view, sums)
        rise, more_x, more_y = (sums.level - pose.last_level) * per_delta, ZERO, ZERO
        known = pose.acquaintance == KNOWN or (pose.acquaintance == ORPHAN and abs(rise) < FASTEST_RISE)
        if side_view:
            sides = place_edges(pose, texels, edges)
            for number in range(count):
                at = unsigned(first + number)
                wet_strip(pose, edges, sides, number, samples[at], probes[at])
            _measure_strips(pose, samples, probes, sums)
        else:  # one that is new to the fluid starts afloat, or at its `drop_height`
            afloat = sums.level if pose.drop > ZERO else sums.level - lesser(pose.weight, pose.thickness)
            sums.b = elevation = pose.height if known else greater(afloat, sums.floor) + pose.drop
            for number in range(count):
                at = unsigned(first + number)
                wet_patch(pose, texels, number, elevation, samples[at], probes[at])
            _measure_patches(pose, texels, samples, probes, sums)
        whole = _total(pose, probes, sums)
        if pose.answer >= ZERO:
            # The level includes what the hull displaces, and to follow that would be to chase itself.
            row = unsigned(int(pose.answer))
            rise, more_x, more_y = answers[row, 0], answers[row, 1], answers[row, 2]
        rise = bounded(rise, -FASTEST_RISE, FASTEST_RISE) if known else ZERO
        if side_view and whole and sums.level - sums.floor > TINY:  # it rises less, the nearer the bed
            top = pose.height + pose.top * pose.unit - sums.floor
            rise *= bounded(top * per(sums.level - sums.floor), ZERO, ONE)
        sums.rise, sums.flags = rise, (ONE if whole else ZERO) + (TWO if known else ZERO)
        push_y = _sum_forces(pose, samples, probes, more_x, more_y, rest_level, side_view, sums)
        if not side_view:
            sums.a = push_y
    for index in range(len(numbers)):  # all at once, since this loop is vectorised
        numbers[index] = flush(numbers[index])
