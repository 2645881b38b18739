// Dye, carried by the fluxes that carried the water, so that none is lost. Ghost cells hold clear water.
#include "kernel.glsl"

INPUT(moved, rgba32f);
INPUT(dye, rgba32f);  // colour times concentration, and concentration
OUTPUT(new_dye, rgba32f, 0);

// Three quarters of the limited slope keeps streaks sharp, and is stable at the speeds that a step allows.
vec4 slopes(vec4 a, vec4 b, vec4 c) {
    EXACT vec4 slope = 0.75 * vec4(half_slope(a.x, b.x, c.x), half_slope(a.y, b.y, c.y),
                                   half_slope(a.z, b.z, c.z), half_slope(a.w, b.w, c.w));
    return slope;
}

// The change in a cell's dye c from the fluxes through its two faces along one axis.
vec4 arriving(ivec2 cell, ivec2 next, vec4 c, vec2 fluxes, float per_depth) {
    vec4 a = LOAD(dye, cell - 2 * next), b = LOAD(dye, cell - next);
    vec4 d = LOAD(dye, cell + next), e = LOAD(dye, cell + 2 * next);
    EXACT vec4 slope = slopes(b, c, d);
    EXACT vec4 behind = fluxes.x > 0.0 ? b + slopes(a, b, c) : c - slope;
    EXACT vec4 ahead = fluxes.y > 0.0 ? c + slope : d - slopes(c, d, e);
    EXACT vec2 share = min(max(fluxes * per_depth, -1.0), 1.0);
    EXACT vec4 change = share.x * (behind - c) - share.y * (ahead - c);
    return change;
}

void main() {
    ivec2 cell = real_cell();
    vec4 here = LOAD(dye, cell), water = LOAD(moved, cell);
    EXACT float per_depth = reciprocal(max(water.DEPTH, DRY));
    EXACT vec4 change = arriving(cell, X, here, vec2(LOAD(moved, cell - X).y, water.y), per_depth);
#ifdef PLANE
    change = change + arriving(cell, Y, here, vec2(LOAD(moved, cell - Y).z, water.z), per_depth);
#endif
    EXACT vec4 mixed = min(max(here + change, 0.0), 1.0);
    vec4 result = vec4(flush(mixed.x), flush(mixed.y), flush(mixed.z), flush(mixed.w));
    STORE(new_dye, cell == THIS_CELL ? result : vec4(0.0));
}
