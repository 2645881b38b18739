// Foam, and the wetness of sand. Neither acts on the flow.
#include "kernel.glsl"

INPUT(flow, rgba32f);
INPUT(froth, rg32f);  // foam, wetness
OUTPUT(new_froth, rg32f, 0);

// Along one axis: the foam that arrives from upwind, and how fast the water converges.
vec2 exchange(ivec2 cell, ivec2 next, float behind, float ahead, float foam) {
    EXACT float from_behind = max(behind, 0.0) * (LOAD(froth, cell - next).x - foam);
    EXACT float from_ahead = min(ahead, 0.0) * (LOAD(froth, cell + next).x - foam);
    EXACT vec2 result = vec2(from_behind - from_ahead, behind - ahead);
    return result;
}

void main() {
    ivec2 cell = real_cell();
    vec4 here = LOAD(flow, cell);
    vec2 old = LOAD(froth, cell).xy;
    EXACT vec2 found = exchange(cell, X, LOAD(flow, cell - X).y, here.y, old.x);
#ifdef PLANE
    found = found + exchange(cell, Y, LOAD(flow, cell - Y).z, here.z, old.x);
#endif

    // Water foams where its surface rises fast for the speed of its waves: in bores, jumps and breakers.
    // The extra 0.4 m makes the thin edge of the swash count as one.
    EXACT float crossing = (here.DEPTH + 0.4) * 0.102;
    EXACT float breaking = found.y * per_dx * root(crossing);
    EXACT float made = foam_gain * max(breaking - foam_onset, 0.0);
    EXACT float left = (old.x + dt_dx * found.x) * foam_kept;

    bool wet = here.DEPTH > FILM;
    EXACT float foam = wet ? left + made : left - drain_off * left;
    EXACT float dried = max(old.y - drying, 0.0);
    vec2 result = vec2(foam < 1e-5 ? 0.0 : min(foam, 1.0), wet ? 1.0 : flush(dried));
    STORE(new_froth, cell == THIS_CELL ? vec4(CLOSING ? old : result, 0.0, 0.0) : vec4(0.0));
}
