// For each hull: the `Sums` over its probes. systems/physics/kernels/summing.py is its twin, and explains it.
#include "samples.glsl"

INPUT(probes, rgba32f);
INPUT(answers, rgba32f);

// A vector in the axes of a hull with this sine and cosine.
vec2 in_axes(vec2 world, vec2 heading) {
    EXACT vec2 own = vec2(world.x * heading.y + world.y * heading.x, world.y * heading.y - world.x * heading.x);
    return own;
}

// Its x and y, and what is upwards.
vec3 planing(vec4 fittings, vec2 heading, float unit, float share, vec4 wet, vec2 slip, vec2 slope) {
#ifdef PLANE
    float speed = in_axes(slip, heading).x;
    EXACT vec2 way = (speed < 0.0 ? -1.0 : 1.0) * heading.yx;
    EXACT float angle = slope.x * way.x + slope.y * way.y, wetted = wet.y * min(wet.w * PER_PLANING_DEPTH, 1.0);
#else
    float speed = slip.x;
    vec2 way = vec2(speed < 0.0 ? -1.0 : 1.0, 0.0);
    EXACT float angle = ((heading.y < 0.0 ? -heading.x : heading.x) - slope.x) * way.x;
    EXACT float wetted = min(wet.x * unit * PER_PLANING_DEPTH, wet.y);
#endif
    EXACT float attack = bounded(fittings.z + angle, 0.0, STEEPEST_ATTACK);
    EXACT float lift = min(fittings.y * wetted * attack * speed * speed, MOST_PLANING * (fittings.w * share));
    EXACT vec3 found = vec3(-lift * attack * way, lift);
#ifndef PLANE
    found.y = lift;
#endif
    return found;
}

void run(int item) {
    ivec4 ranges = ivec4(POSE(item, RANGES));
    vec4 units = POSE(item, UNITS), motion = POSE(item, MOTION), heights = POSE(item, HEIGHTS);
    vec4 heading = POSE(item, HEADING), history = POSE(item, HISTORY), means = means_of(item, ranges);

    EXACT vec4 totals = vec4(0.0), first = vec4(0.0), second = vec4(0.0);
    float immersion = STRANDED;
    for (int at = ranges.x; at < ranges.y; at++) {
        vec4 place = LISTED(probes, 3 * at), wet = LISTED(probes, 3 * at + 1), edges = LISTED(probes, 3 * at + 2);
        vec2 slope = LISTED(samples, 2 * at + 1).zw;
        totals = totals + vec4(wet.x, wet.x > 0.0 ? wet.y : 0.0, wet.z, edges.x);
        immersion = max(immersion, wet.w);
#ifdef PLANE
        EXACT vec2 own = PATCH(ranges, at, 0).xy * POSE(item, SHAPE).xy;
        EXACT vec2 tilt = in_axes(slope, heading.xy) * units.x - heights.yz;
        first.xy = first.xy + (wet.x * own + wet.z * place.zw * tilt);
        second = second + vec4(own * (floor_of(LISTED(samples, 2 * at)) - means.y), own * own);
#else
        EXACT float x = place.x + units.z;
        first = first + vec4(slope.x, edges.yzw);
        second.xyz = second.xyz + vec3(wet.z * x, wet.z * x * x, wet.z * place.z);
#endif
    }

    bool whole = totals.w == 0.0, known = is_known(history, means);
    vec3 answer = vec3(seen_rise(history, means), 0.0, 0.0);
    if (history.z >= 0.0) answer = LISTED(answers, int(history.z)).xyz;
    EXACT float rise = known ? bounded(answer.x, -FASTEST_RISE, FASTEST_RISE) : 0.0;
#ifdef PLANE
    vec2 rising = vec2(0.0);
#else
    EXACT float depth = means.x - means.y, top = heights.x + POSE(item, STRIPS).w * units.x - means.y;
    rise = whole && depth > TINY ? rise * bounded(top * per(max(depth, TINY)), 0.0, 1.0) : rise;
    vec2 rising = vec2(0.0, rise);
#endif

    vec4 rates = POSE(item, DRAG), fittings = POSE(item, FITTINGS);
    float per_volume = per(max(totals.x, TINY));
    EXACT float weight = fittings.w * per_volume, most = rates.w * per_volume;
    EXACT float gravity = ONE_G * (heading.w != 0.0 ? min(MOST_LIFT * weight, 1.0) : 1.0);
    EXACT vec3 gains = min(weight, 1.0) * vec3(rates.xy, fittings.x);
    EXACT vec2 push = vec2(0.0), drift = vec2(0.0), lift = vec2(0.0);
    EXACT vec4 dragging = vec4(0.0);
    EXACT float support = 0.0, torque = 0.0, drag_torque = 0.0;
    for (int at = ranges.x; at < ranges.y; at++) {
        vec4 place = LISTED(probes, 3 * at), wet = LISTED(probes, 3 * at + 1), water = LISTED(samples, 2 * at + 1);
        if (wet.x <= 0.0) continue;
        EXACT vec2 arm = place.xy + units.zw, slope = water.zw + answer.yz;
        EXACT float upthrust = gravity * wet.x;
        EXACT vec2 force = -upthrust * slope;
#ifndef PLANE
        force.y = upthrust;
#endif
        push = push + force;
        support = support + upthrust;

        EXACT vec2 carried = gains.z * (LISTED(samples, 2 * at).x - tick.x) * wet.x * water.xy;
        drift = drift + carried;
        force = force + carried;

        EXACT vec2 slip = vec2(motion.x - motion.z * arm.y, motion.y + motion.z * arm.x) - (water.xy + rising);
        if (fittings.y != 0.0) {
            vec3 planed = planing(fittings, heading.xy, units.x, motion.w, wet, slip, slope);
            lift = lift + planed.xy;
            support = support + planed.z;
            force = force + planed.xy;
        }
        torque = torque + (arm.x * force.y - arm.y * force.x);

        EXACT float squares = slip.x * slip.x + slip.y * slip.y;
        EXACT vec2 resist = wet.x * min(gains.xy + rates.z * root(squares), most);
        EXACT vec2 own = -resist * in_axes(slip, heading.xy);
        force = vec2(own.x * heading.y - own.y * heading.x, own.x * heading.x + own.y * heading.y);
        EXACT float hardest = max(resist.x, resist.y), turning = resist.y * place.z + resist.x * place.w;
        dragging = dragging + vec4(force, hardest, turning + hardest * (arm.x * arm.x + arm.y * arm.y));
        drag_torque = drag_torque + (arm.x * force.y - arm.y * force.x - turning * motion.z);
    }

#ifdef PLANE
    vec2 own = vec2(push.y, elevation_of(item, means));
    EXACT vec4 measures = vec4(first.xy, second.xy * vec2(per(max(second.z, TINY)), per(max(second.w, TINY))));
#else
    EXACT vec2 own = vec2(first.x * motion.w, first.y);
    EXACT vec4 measures = vec4(first.w * per(max(first.z, TINY)), second.xyz);
#endif
    REPORT(0, flushed(means));
    REPORT(1, flushed(vec4(totals.xyz, immersion)));
    REPORT(2, flushed(vec4(rise, float(int(whole) + 2 * int(known)), torque, drag_torque)));
    REPORT(3, flushed(vec4(push.x, support, drift)));
    REPORT(4, flushed(dragging));
    REPORT(5, flushed(vec4(lift, own)));
    REPORT(6, flushed(measures));
}
