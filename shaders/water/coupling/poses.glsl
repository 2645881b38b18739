// What the passes that sum the forces on hulls share. systems/physics/kernels/sum_records.py describes each texel.
//
// The table has a `Pose` for each hull. `samples` has two texels for each probe, and `probes` three.
#include "pass.glsl"

INPUT(outlines, rgba32f);
uniform int hulls;  // how many there are

#define POSE(hull, part) LISTED(table, 11 * (hull) + part)
#define RANGES 0
#define CELL 1
#define SHAPE 2
#define STRIPS 3
#define UNITS 4
#define MOTION 5
#define HEIGHTS 6
#define DRAG 7
#define FITTINGS 8
#define HEADING 9
#define HISTORY 10

// The hull that has this probe.
int owner(int probe) {
    int low = 0;
    for (int high = hulls; high - low > 1;) {
        int middle = (low + high) >> 1;
        if (int(POSE(middle, RANGES).x) <= probe) low = middle; else high = middle;
    }
    return low;
}

// A point of the outline.
vec2 placed(vec4 shape, vec2 point) {
    EXACT vec2 own = point * shape.xy;
    EXACT vec2 found = vec2(own.x * shape.w - own.y * shape.z, own.x * shape.z + own.y * shape.w);
    return found;
}

#define PATCH(ranges, probe, part) LISTED(outlines, ranges.z + 2 * (probe - ranges.x) + part)
