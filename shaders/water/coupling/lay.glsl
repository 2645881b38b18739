// Fourth, for each cell: changes its depth, and what is displaced in it, by the same amount. It adds the foam too.
#include "blots.glsl"

INPUT(claims, rgba32f);
INPUT(notes, rgba32f);
EDITED(flow, rgba32f, 0);
EDITED(displaced, r32f, 1);
#ifdef FROTH
EDITED(froth, rg32f, 2);
uniform int spots;  // added to an entry, gives its spot of foam in the table
#endif

void run(ivec2 cell, ivec3 list) {
    vec4 water = LOAD(flow, cell), claimed = LOAD(claims, cell), over = cover_at(cell);
    // The depth to lay before the step, and where the current will then have taken it.
    EXACT vec2 sums = vec2(0.0);
    for (int at = list.x; at < list.y; at++) {
        int item = entry(at);
        vec4 centre = BLOT(item, CENTRE), ellipse = BLOT(item, ELLIPSE), source = BLOT(item, UPSTREAM);
        vec2 weights = vec2(weight(ellipse, source.xy, cell), weight(ellipse, centre.xy, cell));
        sums = sums + room(source.z, ellipse.w, water.BED) * weights * LISTED(notes, 2 * item).xy;
    }
    bool open = claimed.w == OPEN;
    float laid = open ? flush(sums.x) : 0.0, carried = open ? flush(sums.y) : 0.0;

    float before = LOAD(displaced, cell).x;
    EXACT float held = claimed.w > 0.0 ? 0.0 : before;
    for (int side = 0; side < SIDE_COUNT; side++) {
        vec4 beside = LOAD(claims, cell + SIDES[side]);
        held = held + (beside.w == float((side ^ 1) + 1) ? beside.x : 0.0);
    }
    EXACT float change = laid - held, wanted = water.DEPTH + change;
    float depth = change == 0.0 ? water.DEPTH : wanted > SMALLEST ? min(wanted, MAX_HEIGHT) : 0.0;
    // What a drying cell could not give back, it owes. So does rounding, while a hull is there.
    EXACT float owed = carried != 0.0 || wanted < -SMALLEST ? (depth - water.DEPTH) - change : 0.0;
    EXACT float after = min(max(carried + owed, -1.0), MAX_HEIGHT);
    // Ice keeps what was laid until it thaws. In an obstacle, that went with the cell's water.
    bool liquid = over.x == 0.0 && over.y == 0.0;
    PUT(flow, vec4(liquid ? depth : water.DEPTH, water.yzw));
    PUT(displaced, vec4(liquid ? flush(after) : over.y > over.w ? 0.0 : before));

#ifdef FROTH
    EXACT float foam = 0.0;
    for (int at = list.y; at < list.z; at++) {
        vec4 spot = LISTED(table, spots + entry(at));
        foam = foam + weight(vec4(SPOT, 0.0, SPOT, 0.0), spot.xy, cell) * spot.z;
    }
    vec4 old = LOAD(froth, cell);
    EXACT float more = min(old.x + flush(foam), 1.0);
    PUT(froth, vec4(open ? more : old.x, old.yzw));
#endif
}
