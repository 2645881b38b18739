// What the passes that lay hulls' loads share. docs/engine/bodies.md explains the method.
//
// `blots` has eight texels for each load's `Blot`, as in systems/water/solver/blots.py.
#include "pass.glsl"

INPUT(blots, rgba32f);
#define BLOT(item, part) LISTED(blots, 8 * (item) + part)
#define CENTRE 0
#define ELLIPSE 1
#define UPSTREAM 2
#define BOX 3
#define MOTION 4
#define VOLUMES 5
#define SPRING 6
#define SHARES 7

// A cell's claims are (lid, heap, rise, OPEN), or (debt, 0, 0, the side to which that goes, from 1).
const float OPEN = -1.0;
const ivec2 SIDES[4] = ivec2[4](-X, X, -Y, Y);
#ifdef PLANE
const int SIDE_COUNT = 4;
#else
const int SIDE_COUNT = 2;
#endif

// 1 at the centre, and 0 from just within the ellipse outwards, so that rounding cannot reach beyond its box.
float inside(vec4 ellipse, vec2 centre, ivec2 cell) {
    EXACT vec2 away = vec2(cell - FIRST) - centre;
    EXACT float found = 1.0 - away.x * (ellipse.x * away.x + ellipse.y * away.y) - ellipse.z * away.y * away.y;
    return found > FRINGE ? found : 0.0;
}

float weight(vec4 ellipse, vec2 centre, ivec2 cell) {
    float near = inside(ellipse, centre, cell);
    EXACT float cube = near * near * near;
    return cube;
}

// Shoals take less of a load.
float room(float level, float per_draft, float bed) {
    EXACT float share = min(max((level - bed) * per_draft, 0.0), 1.0);
    return share;
}
