// Shares amounts among the wet cells round some points: to DISPLACE, to PUSH, or as FOAM.
//
// A point is two texels of the table: its cell and how far through that it is, then its amounts. Over items, this
// first notes what each point's weights must be multiplied by.
#include "pass.glsl"

// A quadratic B-spline, so that nothing jumps as the point moves on.
float spline(int offset, float part) {
    EXACT float rest = 1.0 - part;
    EXACT float behind = 0.5 * rest * rest, own = 0.5 + part * rest, ahead = 0.5 * part * part;
    return offset == -1 ? behind : offset == 0 ? own : offset == 1 ? ahead : 0.0;
}

#ifdef PLANE
const int REACH_Y = 1;
#else
const int REACH_Y = 0;
#endif

float weight(vec4 point, ivec2 cell) {
    ivec2 offset = cell - FIRST - ivec2(point.xy);
    EXACT float found = spline(offset.x, point.z) * spline(offset.y, point.w);
    return found;
}

#ifdef OVER_ITEMS
INPUT(flow, rgba32f);

void run(int item) {
    vec4 point = LISTED(table, 2 * item);
    EXACT float total = 0.0;
    for (int y = -REACH_Y; y <= REACH_Y; y++) {
        for (int x = -1; x <= 1; x++) {
            ivec2 cell = FIRST + ivec2(point.xy) + ivec2(x, y);
            total = total + (is_wet(cell, LOAD(flow, cell)) ? weight(point, cell) : 0.0);
        }
    }
    REPORT(0, vec4(total > LEAST_SHARE ? per(total) : 0.0));
}

#else
INPUT(notes, rgba32f);
#ifdef FOAM
INPUT(flow, rgba32f);
EDITED(froth, rg32f, 0);
#else
EDITED(flow, rgba32f, 0);
#endif

// A face takes the impulses of the cells on both its sides. Counting shallows as 5 cm keeps them from being fired off.
float pushed(ivec2 cell, vec4 water, ivec2 next, int speed, float impulse) {
    vec4 beyond = LOAD(flow, cell + next);
    EXACT float faster = water[speed] + impulse * per(max(water.DEPTH + beyond.DEPTH, SHALLOWEST_PUSHED));
    bool moves = impulse != 0.0 && is_wet(cell, water) && is_wet(cell + next, beyond);
    return moves ? flush(min(max(faster, -MAX_SPEED), MAX_SPEED)) : water[speed];
}

void run(ivec2 cell, ivec3 list) {
    EXACT vec2 sums = vec2(0.0);
    for (int at = list.x; at < list.z; at++) {
        int item = entry(at);
        vec4 point = LISTED(table, 2 * item);
        EXACT vec2 amounts = LISTED(table, 2 * item + 1).xy * LISTED(notes, item).x;
        EXACT vec2 weights = vec2(weight(point, cell));
#ifdef PUSH
        weights = weights + vec2(weight(point, cell + X), weight(point, cell + Y));
#endif
        sums = sums + weights * amounts;
    }
    vec4 water = LOAD(flow, cell);
    float gain = flush(sums.x);
#if defined(PUSH)
    water.y = pushed(cell, water, X, 1, gain);
#ifdef PLANE
    water.z = pushed(cell, water, Y, 2, flush(sums.y));
#endif
    PUT(flow, water);
#elif defined(FOAM)
    vec4 old = LOAD(froth, cell);
    EXACT float foam = min(max(old.x + gain, 0.0), 1.0);
    PUT(froth, vec4(gain != 0.0 && is_wet(cell, water) ? flush(foam) : old.x, old.yzw));
#else
    EXACT float depth = min(max(water.DEPTH + gain, 0.0), MAX_HEIGHT);
    PUT(flow, vec4(gain != 0.0 && is_wet(cell, water) ? flush(depth) : water.DEPTH, water.yzw));
#endif
}
#endif
