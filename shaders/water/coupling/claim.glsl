// Second, for each cell: what the loads over it claim, how its surface moves, and where a dry one's debt goes.
#include "blots.glsl"

INPUT(flow, rgba32f);
INPUT(displaced, r32f);
WRITTEN(claims, rgba32f, 0);
WRITTEN(tilts, rgba32f, 1);  // the slopes of the surface, and of what is displaced
uniform float half_per_cell;

void run(ivec2 cell, ivec3 list) {
    EXACT vec2 claimed = vec2(0.0);
    for (int at = list.x; at < list.y; at++) {
        int item = entry(at);
        vec4 centre = BLOT(item, CENTRE);
        claimed = claimed + weight(BLOT(item, ELLIPSE), centre.xy, cell) * centre.zw;
    }

    vec4 here = LOAD(flow, cell);
    float held = LOAD(displaced, cell).x, lowest = here.BED, downhill = 0.0;
    EXACT float rise = 0.0;
    EXACT vec2 tilt[2] = vec2[2](vec2(0.0), vec2(0.0));
    for (int side = 0; side < SIDE_COUNT; side++) {
        ivec2 beside = cell + SIDES[side];
        vec4 there = LOAD(flow, beside);
        bool ahead = (side & 1) != 0, liquid = is_liquid(beside);
        float way = ahead ? half_per_cell : -half_per_cell, speed = (ahead ? here : there)[1 + side / 2];
        rise = rise - speed * (here.DEPTH + there.DEPTH) * way;
        EXACT vec2 steps = vec2((there.DEPTH - here.DEPTH) + (there.BED - here.BED), LOAD(displaced, beside).x - held);
        tilt[side / 2] = tilt[side / 2] + (liquid && there.DEPTH > WET ? steps * way : vec2(0.0));
        if (liquid && there.BED < lowest) {
            lowest = there.BED;
            downhill = float(side + 1);
        }
    }
    // What a dry cell still owes moves downhill, a cell a tick, until it meets water to be taken from.
    vec4 debt = is_liquid(cell) && held != 0.0 ? vec4(held, 0.0, 0.0, downhill) : vec4(0.0);
    PUT(claims, is_wet(cell, here) ? vec4(flush(claimed.x), flush(claimed.y), flush(rise), OPEN) : debt);
    PUT(tilts, vec4(flush(tilt[0].x), flush(tilt[1].x), flush(tilt[0].y), flush(tilt[1].y)));
}
