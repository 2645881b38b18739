// Rounds moving water to a whole number of GRAIN. systems/water/solver/rounding.py says why.
#include "pass.glsl"

EDITED(flow, rgba32f, 0);
#ifdef FROTH
EDITED(froth, rg32f, 1);
#endif

float rounded(float value) {
    EXACT float result = roundEven(value * PER_GRAIN) * GRAIN;
    return flush(result);
}

void run(ivec2 cell) {
    vec4 water = LOAD(flow, cell);
    vec2 speeds = vec2(rounded(water.y), rounded(water.z));
    bool moving = water.DEPTH > FILM && speeds != vec2(0.0);
    PUT(flow, vec4(moving ? rounded(water.DEPTH) : water.DEPTH, speeds, water.BED));
#ifdef FROTH
    vec4 frothed = LOAD(froth, cell);
    PUT(froth, vec4(moving ? rounded(frothed.x) : frothed.x, frothed.yzw));
#endif
}
