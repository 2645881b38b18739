// Reads the probes' samples, for wet.glsl and sum.glsl.
#include "poses.glsl"

INPUT(samples, rgba32f);
uniform vec2 tick;  // the level at rest, and one over the tick's length

// `heights` is a sample's first texel.
float floor_of(vec4 heights) { return heights.w > 0.5 ? heights.x : heights.z; }

// The level, the floor and the flow. Heights are summed as differences, so that what is level reads as exactly level.
vec4 means_of(int hull, ivec4 ranges) {
    vec4 first = LISTED(samples, 2 * ranges.x);
    vec2 base = vec2(first.x, floor_of(first));
    float share = POSE(hull, MOTION).w;
    EXACT vec4 found = vec4(0.0);
    for (int at = ranges.x; at < ranges.y; at++) {
        vec4 heights = LISTED(samples, 2 * at);
#ifdef PLANE
        share = PATCH(ranges, at, 1).x;
#endif
        found = found + share * vec4(vec2(heights.x, floor_of(heights)) - base, LISTED(samples, 2 * at + 1).xy);
    }
    found.xy = base + found.xy;
    return found;
}

// How fast the level has risen since the last tick.
float seen_rise(vec4 history, vec4 means) {
    EXACT float rise = (means.x - history.x) * tick.y;
    return rise;
}

bool is_known(vec4 history, vec4 means) {
    return history.y == KNOWN || (history.y == ORPHAN && abs(seen_rise(history, means)) < FASTEST_RISE);
}

// From above, a hull that is new to the water starts afloat, or at its drop height.
float elevation_of(int hull, vec4 means) {
    vec4 heights = POSE(hull, HEIGHTS);
    float drop = POSE(hull, HEADING).z;
    EXACT float afloat = drop > 0.0 ? means.x : means.x - min(POSE(hull, FITTINGS).w, heights.w);
    EXACT float launched = max(afloat, means.y) + drop;
    return is_known(POSE(hull, HISTORY), means) ? heights.x : launched;
}
