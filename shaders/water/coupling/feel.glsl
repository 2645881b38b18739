// Third, for each load: the depths to lay at its centre, and then the water's answer to it.
//
// It feels the water with the weights that then spread the load, or the exchange could make energy.
#include "blots.glsl"

INPUT(flow, rgba32f);
INPUT(claims, rgba32f);
INPUT(tilts, rgba32f);
uniform vec3 tick;  // its length; the least lead, which makes up for the loop's lag; the substeps' overrun over dx

// The volume that a load displaces: its resting volume, a spring, and a damper.
float pressed(vec4 volumes, vec4 spring, float higher, float depth, float sinking) {
    // The longest that the damper can look ahead, given the quickest waves that the blot feels.
    EXACT float quickness = spring.z * min(depth, spring.y);
    EXACT float longest = STIFFEST * per(max(quickness, SMALLEST));
    EXACT float lead = min(tick.y + spring.w, max(longest, tick.y));
    EXACT float share = FEEDBACK * min(longest * per(tick.y), 1.0);
    EXACT float change = volumes.z * (higher + lead * sinking);
    EXACT float limit = volumes.x + volumes.y;
    EXACT float volume = max(volumes.y + share * (volumes.x - volumes.y + min(max(change, -limit), limit)), 0.0);
    return volume;
}

void run(int item) {
    vec4 centre = BLOT(item, CENTRE), ellipse = BLOT(item, ELLIPSE), source = BLOT(item, UPSTREAM);
    float level = source.z, area = source.w;
    vec4 motion = BLOT(item, MOTION), volumes = BLOT(item, VOLUMES);
    vec4 spring = BLOT(item, SPRING), shares = BLOT(item, SHARES);
    ivec4 box = ivec4(BLOT(item, BOX));
    EXACT vec2 slip = motion.xy - motion.zw;
    EXACT float total = 0.0, upstream = 0.0, higher = 0.0, passed = 0.0;
    EXACT vec3 felt = vec3(0.0);  // lid, heap and rise
    EXACT vec2 pull = vec2(0.0), pulled = vec2(0.0);
    for (int row = box.z; row < box.w; row++) {
        for (int column = box.x; column < box.y; column++) {
            ivec2 cell = FIRST + ivec2(column, row);
            vec4 water = LOAD(flow, cell), claimed = LOAD(claims, cell), tilt = LOAD(tilts, cell);
            float share = claimed.w == OPEN ? room(level, ellipse.w, water.BED) : 0.0;
            float near = inside(ellipse, centre.xy, cell);
            EXACT float square = share * near * near, part = share * (near * near * near);
            total = total + part;
            upstream = upstream + share * weight(ellipse, source.xy, cell);
            higher = higher + part * (water.DEPTH + (water.BED - level));
            passed = passed + part * ((motion.x * tilt.x - slip.x * tilt.z) + (motion.y * tilt.y - slip.y * tilt.w));
            felt = felt + part * claimed.xyz;
            // By parts, with the weight's own slope.
            EXACT vec2 away = vec2(column, row) - centre.xy;
            EXACT vec2 lean = square * (2.0 * ellipse.xz * away + ellipse.y * away.yx);
            pull = pull + lean;
            pulled = pulled + lean * claimed.z;
        }
    }
    float per_total = per(max(total, SMALLEST));
    EXACT float rise = (felt.z + passed) * per_total, mean = higher * per_total, depth = spring.x + mean;
    // A load stands still through the substeps, so its hollow ends up ahead, and would pull it along.
    EXACT vec2 slope = (pull * (felt.z * per_total) - pulled) * (3.0 * tick.z * per(max(total, area)));

    EXACT float deepest = DEEPEST_HEAP * (depth + rise * tick.x * HEAP_LAG);
    EXACT float heaping = felt.y * per(max(deepest, SMALLEST)) * per_total;
    // A capped heap rises with the water and lifts its hull faster still, which a damper would then feed.
    EXACT float sinking = rise - volumes.w * min(max((1.0 - heaping) * PER_HEAP_MARGIN, 0.0), 1.0);
    EXACT float crowding = max(max(felt.x * PER_MOST_LIDS * per_total, heaping), 1.0);
    EXACT float fade = min(4.0 * min(total, upstream) * per(area), 1.0);  // as it leaves the water
    EXACT float volume = pressed(volumes, spring, mean, depth, sinking) * per(crowding) * fade;
    EXACT float laid = min(volume * per(max(upstream, SMALLEST)), MAX_HEIGHT) * shares.x;
    EXACT float carried = min(volume * per_total, MAX_HEIGHT);
    EXACT vec3 answer = vec3(rise, slope) * shares.y;
    bool afloat = min(total, upstream) > SMALLEST;
    REPORT(0, afloat ? vec4(flush(laid), flush(carried), 0.0, 0.0) : vec4(0.0));
    REPORT(1, afloat ? vec4(flush(answer.x), flush(answer.y), flush(answer.z), 0.0) : vec4(0.0));
}
