// The foot of the pyramid: each cell's mean slopes, and how shallow it is. pyramid.glsl explains them.
//
// Water that swirls or races counts as shallow, and so feels its whole slope. That breaks a high wave into a bore.
#include "kernel.glsl"
#include "faces.glsl"

INPUT(flow, rgba32f);
INPUT(moved, rgba32f);
OUTPUT(nodes, rgba32f, 0);
#include "stirring.glsl"

void main() {
    ivec2 place = min(THIS_CELL, counts.xy - 1), cell = FIRST + place;
    vec4 c = LOAD(flow, cell), w = LOAD(flow, cell - X), e = LOAD(flow, cell + X);
    vec4 m_c = LOAD(moved, cell), m_w = LOAD(moved, cell - X), m_e = LOAD(moved, cell + X);
    bool west = place.x > 0 && is_linked(m_w, m_c, max(w.BED, c.BED));
    bool east = place.x + 1 < counts.x && is_linked(m_c, m_e, max(c.BED, e.BED));
    bool north = false, south = false;
    EXACT vec2 slopes = vec2(0.5 * (weighted_slope(m_w, m_c, west) + weighted_slope(m_c, m_e, east)), 0.0);
#ifdef PLANE
    vec4 s = LOAD(flow, cell - Y), n = LOAD(flow, cell + Y), m_s = LOAD(moved, cell - Y), m_n = LOAD(moved, cell + Y);
    south = place.y > 0 && is_linked(m_s, m_c, max(s.BED, c.BED));
    north = place.y + 1 < counts.y && is_linked(m_c, m_n, max(c.BED, n.BED));
    slopes.y = 0.5 * (weighted_slope(m_s, m_c, south) + weighted_slope(m_c, m_n, north));
#endif

    // Beside a wall, the still faces in it would pass for an eddy.
    vec3 stirred = stirring(cell, m_c.DEPTH);
    EXACT float swirling = west && east && south && north ? SPIN_GAIN * max(stirred.y - SPIN_ONSET, 0.0) : 0.0;
    EXACT float thin = dx * reciprocal(max(m_c.DEPTH, FILM));
    EXACT float jump = stirred.x * thin * thin;  // in speed, across this one cell
    EXACT float racing = FROUDE_GAIN * max(stirred.z - FROUDE_ONSET, 0.0) + BORE_GAIN * max(jump - BORE_ONSET, 0.0);
    EXACT float shallowness = min(thin, SHALLOWEST) + min(swirling + racing, ROUGHEST);
    vec4 node = vec4(flush(slopes.x), flush(slopes.y), east ? 1.0 : -1.0, north ? shallowness : -shallowness);
    STORE(nodes, is_open(m_c) ? node : vec4(0.0));
}
