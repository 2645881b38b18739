// Edits a disc: a SPLASH, a DRAIN or some DYE. Over items, it first measures each row of the disc's box.
#include "pass.glsl"

#if defined(OVER_ITEMS) || defined(DYE)
INPUT(flow, rgba32f);
#else
EDITED(flow, rgba32f, 0);
#endif
uniform ivec4 box;     // its corner and size
uniform vec3 placing;  // the corner from the centre, and the side of a cell, in radii
uniform vec4 amounts;  // a splash's depth, sharpness and foam; a drain's depth; a dye's colour and concentration

// 1 at the centre, and 0 from the rim outwards.
float nearness(ivec2 cell) {
    EXACT vec2 away = placing.xy + vec2(cell - box.xy) * placing.z;
    EXACT float near = max(1.0 - (away.x * away.x + away.y * away.y), 0.0);
    return near;
}

// The depth that a cell would gain.
float shape(ivec2 cell, vec4 water) {
    float near = nearness(cell);
#ifdef SPLASH
    EXACT float wanted = amounts.x * near * near * (amounts.y * (1.0 - near) - 1.0);
    EXACT float gain = is_wet(cell, water) ? max(wanted, -DEEPEST_CRATER * water.DEPTH) : 0.0;
#else
    EXACT float left = max(water.DEPTH - amounts.x * near, 0.0);
    EXACT float gain = is_liquid(cell) ? flush(left) - water.DEPTH : 0.0;
#endif
    return flush(gain);
}

#if defined(OVER_ITEMS)
void run(int item) {
    EXACT float taken = 0.0, room = 0.0;
    for (int column = 0; column < box.z; column++) {
        ivec2 cell = box.xy + ivec2(column, item);
        float gain = shape(cell, LOAD(flow, cell));
        taken = taken + max(-gain, 0.0);
        room = room + max(gain, 0.0);
    }
    REPORT(0, vec4(flush(taken), flush(room), 0.0, 0.0));
}

#elif defined(DYE)
EDITED(dye, rgba32f, 0);

void run(ivec2 cell) {
    vec4 old = LOAD(dye, cell);
    EXACT float share = is_wet(cell, LOAD(flow, cell)) ? amounts.w * min(2.0 * nearness(cell), 1.0) : 0.0;
    EXACT vec4 mixed = old + share * (vec4(amounts.xyz, 1.0) - old);
    mixed = clamp(mixed, 0.0, 1.0);
    PUT(dye, vec4(flush(mixed.x), flush(mixed.y), flush(mixed.z), flush(mixed.w)));
}

#else
#ifdef SPLASH
INPUT(block, rgba32f);
uniform int totals;  // the texel of the block with what the rows add up to
#endif
#ifdef FROTH
EDITED(froth, rg32f, 1);
#endif

void run(ivec2 cell) {
    vec4 water = LOAD(flow, cell);
    EXACT float gain = shape(cell, water);
#ifdef SPLASH
    // Where land or an edge cuts off the rim, the rest of it grows, but at most to twice its height.
    vec2 sums = LISTED(block, totals).xy;
    EXACT float volume = min(sums.x, 2.0 * sums.y);
    gain = gain * (volume * per(max(gain > 0.0 ? sums.y : sums.x, TINY)));
#endif
#ifdef FROTH
    vec4 old = LOAD(froth, cell);
    float near = nearness(cell);
    EXACT float foam = min(old.x + amounts.z * min(2.0 * near * near, 1.0), 1.0);
    PUT(froth, vec4(is_wet(cell, water) ? flush(foam) : old.x, old.yzw));
#endif
    EXACT float depth = min(max(water.DEPTH + gain, 0.0), MAX_HEIGHT);
    PUT(flow, vec4(flush(depth), water.yzw));
}
#endif
