// The water at a point, interpolated. Each texel of the table is a cell, and how far through it the point is.
// With PROBES the table has hulls' poses, which place the points, and then any `places` to be used instead.
#include "pass.glsl"
#ifdef PROBES
#include "poses.glsl"
#endif

INPUT(flow, rgba32f);
uniform float per_cell;

// Between a cell's two faces along one axis: the speed, and the rise of the surface across a cell.
vec2 between_faces(ivec2 cell, ivec2 next, int speed, float part) {
    vec4 low = LOAD(flow, cell - next), here = LOAD(flow, cell), high = LOAD(flow, cell + next);
    bool wet = is_wet(cell, here);
    EXACT float behind = (here.DEPTH - low.DEPTH) + (here.BED - low.BED);
    EXACT float ahead = (high.DEPTH - here.DEPTH) + (high.BED - here.BED);
    vec2 start = vec2(low[speed], wet && is_wet(cell - next, low) ? behind : 0.0);
    vec2 end = vec2(here[speed], wet && is_wet(cell + next, high) ? ahead : 0.0);
    EXACT vec2 found = start + part * (end - start);
    return found;
}

// The same, blended with the next line across.
vec2 along(ivec2 cell, ivec2 across, ivec2 next, int speed, float part, float blend) {
    vec2 near = between_faces(cell, next, speed, part), far = between_faces(across, next, speed, part);
    EXACT vec2 found = near + blend * (far - near);
    EXACT float slope = found.y * per_cell;
    return vec2(flush(found.x), flush(slope));
}

#ifdef PLANE
const int CORNERS = 4;
#else
const int CORNERS = 2;
#endif

#ifdef PROBES
uniform int places;  // the first in the table, or 0

vec4 place_of(int item) {
    if (places > 0) return LISTED(table, places + item);
    int hull = owner(item);
    ivec4 ranges = ivec4(POSE(hull, RANGES));
#ifdef PLANE
    vec2 arm = placed(POSE(hull, SHAPE), PATCH(ranges, item, 0).xy);
#else
    vec4 strips = POSE(hull, STRIPS);
    EXACT vec2 arm = vec2(strips.x + (float(item - ranges.x) + 0.5) * strips.y, 0.0);
#endif
    vec4 middle = POSE(hull, CELL);
    vec2 last = vec2(counts.xy - 1);
    EXACT vec2 ahead = middle.zw + arm * (POSE(hull, UNITS).x * per_cell);
    EXACT vec2 cell = middle.xy + floor(ahead), part = ahead - floor(ahead);
    vec4 place = vec4(bounded(cell, vec2(0.0), last), 0.5, 0.5);
    place.z = cell.x < 0.0 ? 0.0 : cell.x > last.x ? 1.0 : flush(part.x);
#ifdef PLANE
    place.w = cell.y < 0.0 ? 0.0 : cell.y > last.y ? 1.0 : flush(part.y);
#endif
    return place;
}
#else
vec4 place_of(int item) { return LISTED(table, item); }
#endif

void run(int item) {
    vec4 place = place_of(item);
    ivec2 own = FIRST + ivec2(place.xy);
    EXACT vec2 offset = place.zw - 0.5;
    ivec2 other = clamp(own + ivec2(sign(offset)), FIRST, FIRST + counts.xy - 1);
    vec2 blend = abs(offset);

    // Sums are of differences, so that what is level reads as exactly level.
    vec4 here = LOAD(flow, own);
    vec3 base = vec3(here.DEPTH, here.BED, cover_at(own).x);
    EXACT vec3 change = vec3(0.0);
    EXACT float wet_share = 0.0, wet_base = 0.0, wet_change = 0.0;
    for (int corner = 0; corner < CORNERS; corner++) {
        bool beside = (corner & 1) != 0, above = corner > 1;
        ivec2 cell = ivec2(beside ? other.x : own.x, above ? other.y : own.y);
        EXACT float weight = (beside ? blend.x : 1.0 - blend.x) * (above ? blend.y : 1.0 - blend.y);
        vec4 water = LOAD(flow, cell);
        change = change + weight * (vec3(water.DEPTH, water.BED, cover_at(cell).x) - base);
        EXACT float surface = water.DEPTH + water.BED;
        if (water.DEPTH > WET) {
            wet_base = wet_share > 0.0 ? wet_base : surface;
            wet_change = wet_change + weight * (surface - wet_base);
            wet_share = wet_share + weight;
        }
    }
    EXACT vec3 mean = base + change;
    EXACT float level = wet_share > LEAST_SHARE ? wet_base + wet_change * per(wet_share) : mean.x + mean.y;
    REPORT(0, vec4(flush(level), flush(mean.x), flush(mean.y), flush(mean.z)));

    vec2 x = along(own, ivec2(own.x, other.y), X, 1, place.z, blend.y), y = vec2(0.0);
#ifdef PLANE
    y = along(own, ivec2(other.x, own.y), Y, 2, place.w, blend.x);
#endif
    REPORT(1, vec4(x.x, y.x, x.y, y.y));
}
