// For each probe: what is wet of its patch or strip. systems/physics/kernels/wetting.py is its twin, and explains it.
#include "samples.glsl"

void run(int item) {
    int hull = owner(item);
    ivec4 ranges = ivec4(POSE(hull, RANGES));
    vec4 shape = POSE(hull, SHAPE), heights = POSE(hull, HEIGHTS), history = POSE(hull, HISTORY);
    vec4 water = LISTED(samples, 2 * item);
    bool covered = water.y > WET_DEPTH && water.w <= 0.5;

#ifdef PLANE
    float elevation = heights.x;
    if (history.y != KNOWN) elevation = elevation_of(hull, means_of(hull, ranges));
    vec4 piece = PATCH(ranges, item, 0);
    float share = PATCH(ranges, item, 1).x;
    EXACT vec2 spread = piece.zw * shape.xy * shape.xy, tilt = heights.yz * (piece.xy * shape.xy);
    EXACT float immersion = covered ? water.x - elevation - tilt.x - tilt.y : STRANDED;
    EXACT float volume = share * min(immersion, heights.w);
    bool wet = volume > LEAST_VOLUME, exposed = immersion < heights.w;
    REPORT(0, vec4(placed(shape, piece.xy), spread));
    REPORT(1, vec4(wet ? volume : 0.0, share, wet && exposed ? share : 0.0, immersion));
    REPORT(2, vec4(float(exposed), 0.0, 0.0, 0.0));

#else
    vec4 strips = POSE(hull, STRIPS), units = POSE(hull, UNITS);
    float count = float(ranges.y - ranges.x), left = float(item - ranges.x);
    EXACT float right = left + 1.0, middle = left + 0.5, slope = LISTED(samples, 2 * item + 1).z * strips.y;
    float beyond = right < count ? right : LARGEST;
    EXACT float level = min((water.x - heights.x) * units.y, strips.w + (abs(slope) + HEADROOM));
    EXACT float area = 0.0, by_x = 0.0, by_xx = 0.0, by_d = 0.0, by_dd = 0.0, by_xd = 0.0;
    EXACT float bottom = 0.0, waterplane = 0.0, height = 0.0, perimeter = 0.0, leverage = 0.0;
    float deepest = STRANDED, shallowest = 0.0;
    for (int at = ranges.z; at < (covered ? ranges.w : 0); at++) {
        vec4 edge = LISTED(outlines, at);
        vec2 a = placed(shape, edge.xy), b = placed(shape, edge.zw);
        bool forward = a.x <= b.x;
        vec2 low = forward ? a : b, high = forward ? b : a;
        EXACT vec2 ends = bounded((vec2(low.x, high.x) - strips.x) * strips.z, 0.0, count);
        if (ends.x >= beyond || ends.y < left) continue;
        EXACT vec2 along = high - low;
        EXACT float span = ends.y - ends.x, squares = along.x * along.x + along.y * along.y;
        float per_run = per(max(span, TINY)), size = root(squares);
        EXACT float first_lever = ((low.x + units.z) * along.x + (low.y + units.w) * along.y) * reciprocal(size);

        vec2 within = vec2(max(ends.x, left), min(ends.y, right));
        EXACT vec2 t = vec2((within.x - ends.x) * per_run, 1.0 - (ends.y - within.y) * per_run);
        EXACT vec2 xs = within - middle;
        EXACT vec2 ds = level + slope * xs - (low.y + t * along.y);
        float deep = max(ds.x, ds.y), shallow = min(ds.x, ds.y);
        deepest = max(deepest, deep);
        shallowest = min(shallowest, shallow);
        if (deep <= 0.0) continue;
        EXACT float range = deep - shallow;
        EXACT float part = abs(ds.x) * per(max(range, TINY));
        EXACT vec2 crossing = vec2(t.x, xs.x) + (vec2(t.y, xs.y) - vec2(t.x, xs.x)) * part;
        t = vec2(ds.x < 0.0 ? crossing.x : t.x, ds.y < 0.0 ? crossing.x : t.y);
        xs = vec2(ds.x < 0.0 ? crossing.y : xs.x, ds.y < 0.0 ? crossing.y : xs.y);
        ds = max(ds, 0.0);

        EXACT float run = xs.y - xs.x, dd = ds.y - ds.x, x = 0.5 * (xs.x + xs.y), d = 0.5 * (ds.x + ds.y);
        EXACT float width = run * (forward ? history.w : -history.w);
        EXACT float xx = TWELFTH * run * run, xd = TWELFTH * run * dd, square = TWELFTH * dd * dd;
        EXACT float column = width * d, moment = width * (x * d + xd), mean_square = d * d + square;
        area = area + column;
        by_x = by_x + moment;
        by_xx = by_xx + (x * (moment + width * xd) + column * xx);
        by_d = by_d + width * mean_square;
        by_dd = by_dd + column * (mean_square + 2.0 * square);
        by_xd = by_xd + (width * x * mean_square + 2.0 * column * xd);
        bottom = bottom + max(width, 0.0);
        waterplane = waterplane + width;
        EXACT float side = (t.y - t.x) * size, lever = first_lever + 0.5 * (t.x + t.y) * size;
        height = height + (t.y - t.x) * abs(along.y);
        perimeter = perimeter + side;
        leverage = leverage + side * (lever * lever + TWELFTH * side * side);
    }
    EXACT float volume = area * strips.y, breadth = bottom * strips.y, cut = max(waterplane, 0.0) * strips.y;
    bool wet = min(volume, breadth) > LEAST_VOLUME, exposed = shallowest < 0.0 || !covered;
    float per_area = wet ? per(max(area, TINY)) : 0.0;
    EXACT float x = by_x * per_area, d = 0.5 * by_d * per_area;
    EXACT float spread_x = by_xx * per_area - x * x, spread_d = THIRD * by_dd * per_area - d * d;
    EXACT float joint = by_xd * per_area - 2.0 * x * d;
    EXACT vec2 centre = vec2(strips.x + (middle + x) * strips.y, level + slope * x - d);
    EXACT vec2 spread = vec2(max(spread_x, 0.0) * strips.y * strips.y, spread_d + slope * (slope * spread_x - joint));
    EXACT float immersion = deepest > STRANDED ? deepest * units.x : STRANDED, one_side = 0.5 * height;
    REPORT(0, vec4(centre, max(spread, 0.0)));
    REPORT(1, vec4(wet ? vec3(volume, breadth, exposed ? cut : 0.0) : vec3(0.0), immersion));
    REPORT(2, vec4(float(exposed), one_side, perimeter, leverage));
#endif
}
