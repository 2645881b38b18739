// The second half of a step: the new speed on each cell's right and top faces.
//
// Momentum is carried by the very fluxes that carried the mass, which conserves it, so bores and hydraulic
// jumps travel at their true speed.
#include "kernel.glsl"
#include "edges.glsl"
#include "faces.glsl"

INPUT(flow, rgba32f);
INPUT(moved, rgba32f);
#ifdef WAVES
INPUT(incoming, rgba32f);  // one row: the height of the arriving wave along each side
#endif
#ifdef DISPERSIVE
INPUT(sums, rgba32f);  // what the pyramid hands down to each cell; it has no ghosts
#endif
#ifdef ROUGHNESS
INPUT(roughness, rgba32f);  // the drag coefficient and g n^2 on the right face, and on the top face
#endif
OUTPUT(new_flow, rgba32f, 0);

// The speed that a flux brings from upwind to the point between b and c, on a line of speeds a to d.
float upwind(float a, float b, float c, float d, float flux) {
    vec3 line = flux > 0.0 ? vec3(a, b, c) : vec3(d, c, b);
    EXACT float lag = max(1.0 - abs(line.y) * dt_dx, 0.0);
    EXACT float speed = line.y + lag * half_slope(line.x, line.y, line.z);
    return speed;
}

// The momentum that the face with speed c loses along a line of speeds a to e, given the fluxes either side.
float carried(float a, float b, float c, float d, float e, vec2 through) {
    EXACT float loss =
        through.y * (upwind(b, c, d, e, through.y) - c) - through.x * (upwind(a, b, c, d, through.x) - c);
    return loss;
}

// Whether water would leave `top` over a cliff, and fall clear to the next cell.
bool falls(vec4 top, vec4 foot) {
    EXACT float drop = top.BED - foot.BED, steep = CLIFF_SLOPE * dx;
    return drop > steep && drop > foot.DEPTH;
}

// A fall is no chute. Water leaves the brink at its critical speed, or at the speed that it `came` with.
float over_brink(float speed, vec4 low, vec4 high, vec2 came) {
    bool forward = speed > 0.0;
    vec4 top = forward ? low : high;
    EXACT float square = GRAVITY * top.DEPTH;
    float most = max(root(square), forward ? came.x : -came.y);
    return falls(top, forward ? high : low) ? bounded(speed, -most, most) : speed;
}

float limited(float speed) {
    return flush(bounded(speed, -max_speed, max_speed));
}

// What dispersion adds to the weighted slope of the face between a cell and the `next`.
float relief_of(ivec2 cell, ivec2 next, vec4 low, vec4 high, float sill) {
#ifdef DISPERSIVE
    ivec2 place = cell - FIRST, ahead = min(place + next, counts.xy - 1);
    EXACT vec3 total = FETCH(sums, paged(place, FOOT)).xyz + FETCH(sums, paged(ahead, FOOT)).xyz;
    EXACT float relief = 0.5 * (total[next.y] - total.z * weighted_slope(low, high, true));
    return ahead != place && is_linked(low, high, sill) ? relief : 0.0;
#else
    return 0.0;
#endif
}

// The new speed on the face between two cells. `sideways` are the fluxes past its two ends.
float face_speed(float speed, float loss, vec2 sideways, vec4 low, vec4 high, float step_up, float wind,
                 float sponge_loss, float relief, vec2 rough) {
    EXACT float mean_depth = max(0.5 * (low.DEPTH + high.DEPTH), DRY);
    EXACT float per_depth = reciprocal(mean_depth);
    EXACT float slope = high.HEAD - low.HEAD;
#ifdef DISPERSIVE
    slope = slope + relief * (root(mean_depth) * per_depth);
#endif
    EXACT float next = speed - loss * per_depth - pull * slope;
#ifdef WIND
    // Below 0.3 m the wind loses its grip, or it would blow films of water up the beach.
    next = next + wind * min(per_depth, 10.0 * mean_depth);
#endif
#ifdef FRICTION
#ifdef PLANE
    EXACT float drift = 0.5 * (sideways.y + sideways.x) * per_depth * dx_dt;
    EXACT float square = speed * speed + drift * drift;
    EXACT float pace = root(square);
#else
    EXACT float pace = abs(speed);
#endif
#ifdef ROUGHNESS
    EXACT float hold = (rough.x + rough.y * per_cube_root(mean_depth)) * dt * pace;
#else
    EXACT float hold = drag * pace;
#endif
    // Implicit, so that it can stop the thinnest film but never reverse it.
    next = next * (1.0 - hold * reciprocal(mean_depth + hold));
#endif
#ifdef SPONGE
    next = next * (1.0 - sponge_loss);
#endif
    // Wetting and drying: the water upwind must stand above the bed at the face.
    EXACT float sill = 0.5 * step_up;
    EXACT float supply = next > 0.0 ? low.DEPTH - max(sill, 0.0) : high.DEPTH + min(sill, 0.0);
    bool passable = supply > DRY;
#if defined(COVER) || defined(TILED)
    passable = passable && max(low.HEAD, high.HEAD) < BLOCKED;
#endif
    return passable ? limited(next) : 0.0;
}

// The speed through the near or far edge of one axis, and the ghosts' depth.
// `speeds` are on the cell's two faces, and `waves` arrive at the near and far edges.
vec2 edge_face(bool near, vec4 near_edge, vec4 far_edge, vec4 here, float bed, vec2 speeds, vec2 waves) {
#ifdef OPEN_EDGES
    vec2 outward = near ? -speeds : speeds.yx;
    vec2 found = open_edge(near ? near_edge : far_edge, here.DEPTH, bed, here.HEAD, outward.x, outward.y,
                           near ? waves.x : waves.y);
    return vec2(limited(near ? -found.x : found.x), found.y);
#else
    return vec2(0.0, here.DEPTH);
#endif
}

vec4 waves_at(int along) {
#ifdef WAVES
    return FETCH(incoming, ivec2(along, 0));
#else
    return vec4(0.0);
#endif
}

void main() {
    ivec2 cell = real_cell();
    // Old speeds by compass point, doubled for two cells away; m_ marks what the mass pass found.
    vec4 c = LOAD(flow, cell);
    vec4 ww = LOAD(flow, cell - 2 * X), w = LOAD(flow, cell - X);
    vec4 e = LOAD(flow, cell + X), ee = LOAD(flow, cell + 2 * X);
    vec4 m_c = LOAD(moved, cell), m_w = LOAD(moved, cell - X), m_e = LOAD(moved, cell + X);

    EXACT vec2 u_along = 0.5 * vec2(m_w.y + m_c.y, m_c.y + m_e.y);
    // What falls brings no speed with it, or the deep water below would carry off far more than came.
    EXACT float u_loss = carried(ww.y, falls(w, c) ? 0.0 : w.y, c.y, falls(ee, e) ? 0.0 : e.y, ee.y, u_along);
    EXACT vec2 u_sideways = vec2(0.0);
    EXACT float v = 0.0;
#ifdef ROUGHNESS
    vec4 rough = LOAD(roughness, cell);
#else
    vec4 rough = vec4(0.0);
#endif
#ifdef PLANE
    vec4 ss = LOAD(flow, cell - 2 * Y), s = LOAD(flow, cell - Y);
    vec4 n = LOAD(flow, cell + Y), nn = LOAD(flow, cell + 2 * Y);
    vec4 m_s = LOAD(moved, cell - Y), m_n = LOAD(moved, cell + Y);
    vec4 m_se = LOAD(moved, cell + X - Y), m_nw = LOAD(moved, cell - X + Y);

    u_sideways = 0.5 * vec2(m_s.z + m_se.z, m_c.z + m_e.z);
    u_loss = u_loss + carried(ss.y, s.y, c.y, n.y, nn.y, u_sideways);
    EXACT vec2 v_along = 0.5 * vec2(m_s.z + m_c.z, m_c.z + m_n.z);
    EXACT vec2 v_sideways = 0.5 * vec2(m_w.y + m_nw.y, m_c.y + m_n.y);
    EXACT float v_loss = carried(ss.z, falls(s, c) ? 0.0 : s.z, c.z, falls(nn, n) ? 0.0 : n.z, nn.z, v_along);
    v_loss = v_loss + carried(ww.z, w.z, c.z, e.z, ee.z, v_sideways);
    v = face_speed(c.z, v_loss, v_sideways, m_c, m_n, n.BED - c.BED, wind_y, sponge_along(cell, 1.0).x,
                   relief_of(cell, Y, m_c, m_n, max(c.BED, n.BED)), rough.zw);
    v = over_brink(v, c, n, vec2(s.z, n.z));
#endif
    EXACT float u = face_speed(c.y, u_loss, u_sideways, m_c, m_e, e.BED - c.BED, wind_x, sponge_across(cell, 1.0).x,
                               relief_of(cell, X, m_c, m_e, max(c.BED, e.BED)), rough.xy);
    u = over_brink(u, c, e, vec2(w.y, e.y));

    // The last cell holds the far edge's face, and the first ghost holds the near edge's.
    float depth = m_c.DEPTH;
    ivec2 place = cell - FIRST;
    bvec2 near = lessThan(THIS_CELL, cell), ghost = notEqual(THIS_CELL, cell);
    if (near.x || place.x == counts.x - 1) {
        vec2 waves = waves_at(place.y).xy;
        vec2 edge = edge_face(near.x, left_edge, right_edge, m_c, c.BED, vec2(w.y, c.y), waves);
        u = edge.x;
        if (ghost.x) depth = edge.y;
    }
#ifdef PLANE
    if (near.y || place.y == counts.y - 1) {
        vec2 waves = waves_at(place.x).zw;
        vec2 edge = edge_face(near.y, bottom_edge, top_edge, m_c, c.BED, vec2(s.z, c.z), waves);
        v = edge.x;
        if (ghost.y) depth = edge.y;
    }
#endif
    STORE(new_flow, all(ghost) ? vec4(0.0) : vec4(depth, u, v, c.BED));
}
