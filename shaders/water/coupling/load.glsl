// First, for each load: its `Blot`, from its hull's `Stamp` and what is wet of its probes.
//
// The table has two texels for each load's `Mark`, and then the stamps. See systems/water/solver/blots.py.
#include "pass.glsl"

INPUT(samples, rgba32f);
INPUT(probes, rgba32f);
uniform int stamps;  // the first in the table
#define STAMP(part) LISTED(table, stamps + 7 * int(mark.z) + part)

vec4 tamed(vec4 values) { return flushed(bounded(values, -LARGEST_TERM, LARGEST_TERM)); }

// `wet` is a probe's second texel.
float plan_of(vec4 wet) {
#ifdef PLANE
    return wet.y;
#else
    return 1.0;
#endif
}

float footing_of(vec4 wet, float per_fade) {
    EXACT float found = bounded(1.0 + wet.w * per_fade, 0.0, 1.0);
    return found;
}

void run(int item) {
    vec4 mark = LISTED(table, 2 * item);
    vec4 source = STAMP(1), motion = STAMP(2), amounts = STAMP(3), turning = STAMP(4), spring = STAMP(5);
    ivec4 ranges = ivec4(STAMP(6));
    EXACT vec2 whole = vec2(0.0);  // the hull's volume and footing
    for (int at = ranges.x; at < ranges.y; at++) {
        vec4 wet = LISTED(probes, 3 * at + 1);
        whole = whole + vec2(wet.x, plan_of(wet) * footing_of(wet, amounts.w));
    }
    EXACT float each = amounts.z * per(max(whole.y, SMALLEST));

    bool merged = ranges.w - ranges.z == 1;
    int first = int(mark.w), end = merged ? ranges.y : first + 1;
    EXACT vec3 sums = vec3(0.0);  // volume, resting volume and waterplane
    EXACT vec2 change = vec2(0.0);
    vec3 base = vec3(0.0);  // the level, climb and floor of the first probe that has a footing
    bool found = false;
    for (int at = first; at < end; at++) {
        vec4 place = LISTED(probes, 3 * at), wet = LISTED(probes, 3 * at + 1), water = LISTED(samples, 2 * at);
        float footing = footing_of(wet, amounts.w);
        if (footing <= 0.0) continue;
        EXACT float part = each * plan_of(wet), climb = turning.x + turning.y * place.x + turning.z * place.y;
        EXACT float waterplane = wet.x > 0.0 ? amounts.y * wet.z : part * amounts.w;
        base = found ? base : vec3(water.x, climb, water.z);
        found = true;
        sums = sums + vec3(wet.x, part * footing, waterplane);
        change = change + waterplane * (vec2(water.x, climb) - base.xy);
    }
    EXACT vec2 mean = base.xy + change * per(max(sums.z, TINY)), upstream = mark.xy - source.xy;
    EXACT float volume = amounts.x * sums.x, depth = mean.x - base.z, share = sums.x * per(max(whole.x, SMALLEST));
    EXACT vec2 claims = min(vec2(sums.z, 0.5 * (volume + sums.y)) * source.w, MAX_HEIGHT);
    vec2 arm = merged ? vec2(0.0) : LISTED(probes, 3 * first).xy;
    EXACT vec2 velocity = vec2(motion.x - turning.w * arm.y, motion.y + turning.w * arm.x);
    REPORT(0, tamed(vec4(mark.xy, claims)));
    REPORT(1, STAMP(0));
    REPORT(2, tamed(vec4(upstream, mean.x, source.z)));
    REPORT(3, LISTED(table, 2 * item + 1));
    REPORT(4, tamed(vec4(velocity, motion.zw)));
    REPORT(5, tamed(vec4(volume, sums.yz, mean.y)));
    REPORT(6, tamed(vec4(depth, spring.yz, sums.x > 0.0 ? spring.w : 0.0)));
    REPORT(7, tamed(vec4(spring.x, share, 0.0, 0.0)));
}
