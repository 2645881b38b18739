// The first half of a step: move water between cells, and find the head that will push it next.
//
// Depth lives at cell centres and speed on the faces between them (Stelling and Duinmeijer, 2003). The two
// cells beside a face work out the same flux through it, bit for bit, so no water is made or lost.
#include "kernel.glsl"
#include "edges.glsl"

INPUT(flow, rgba32f);
OUTPUT(moved, rgba32f, 0);
#ifdef DISPERSIVE
#include "stirring.glsl"
#endif
#ifdef COVER
INPUT(cover, rgba32f);  // ice, solid, supply
#endif

// The depth that crosses the face between `low` and `high` in this step: with the flow, and by damping.
// The four cells lie in a line, and `speed` is the channel that holds their speeds along it.
vec2 flux(vec4 lower, vec4 low, vec4 high, vec4 higher, int speed) {
    EXACT vec3 courants = vec3(lower[speed], low[speed], high[speed]) * dt_dx;
    EXACT float courant = bounded(courants.y, -max_courant, max_courant);
    bool forward = courant > 0.0;
    vec3 depths =
        forward ? vec3(lower.DEPTH, low.DEPTH, high.DEPTH) : vec3(higher.DEPTH, high.DEPTH, low.DEPTH);
    // The upwind cell's depth, at the middle of the stretch that will cross.
    EXACT float face = depths.y + (1.0 - abs(courant)) * half_slope(depths.x, depths.y, depths.z);
    EXACT float step_up = high.BED - low.BED;
#ifdef DISPERSIVE
    // Over a sunken step that depth would change with the flow's direction, and the filter would gain energy by it.
    EXACT vec3 tops = depths + (forward ? vec3(lower.BED, low.BED, high.BED) : vec3(higher.BED, high.BED, low.BED));
    EXACT float sunken = depths.y - 0.5 * (forward ? step_up : -step_up);
    sunken = sunken + (1.0 - abs(courant)) * half_slope(tops.x, tops.y, tops.z);
    EXACT float awash = min(tops.y, tops.z) - max(low.BED, high.BED), fall = 4.0 * abs(tops.y - tops.z);
    face = awash > fall ? sunken : face;
#endif
    // That cell's own faces thin it during the step. Without this, waves on a current slowly grow.
    EXACT float stretch = forward ? courants.y - courants.x : courants.z - courants.y;
    face = face * min(max(1.0 - stretch, 0.5), 1.5);
    // Little crosses where the bed steps up nearly to the surface.
    face = min(face, depths.y + depths.y - (forward ? step_up : -step_up));
    EXACT float wanted = courant * min(max(face, 0.0), max_depth);
    EXACT float carried = bounded(wanted, -high.DEPTH, low.DEPTH);  // no more than the cell holds
    EXACT float smoothed = 0.0;
#ifdef DAMPING
    // Diffusing the surface damps a ripple by its wavenumber squared. A closed face has a speed of exactly 0.
    EXACT float most = 0.125 * min(low.DEPTH, high.DEPTH);
    EXACT float drop = (low.DEPTH + low.BED) - (high.DEPTH + high.BED);
    smoothed = courant == 0.0 ? 0.0 : bounded(smoothing * drop, -most, most);
#endif
    return vec2(carried, smoothed);
}

// What a cell exchanges along one axis.
struct Exchange {
    vec2 behind, ahead;  // the fluxes through its two faces
};

Exchange exchange(ivec2 cell, vec4 c, ivec2 next, int speed) {
    vec4 a = LOAD(flow, cell - 2 * next), b = LOAD(flow, cell - next);
    vec4 d = LOAD(flow, cell + next), e = LOAD(flow, cell + 2 * next);
    return Exchange(flux(a, b, c, d, speed), flux(b, c, d, e, speed));
}

// A ghost to the left of the grid, or below it, keeps the flux through that edge.
float kept_flux(Exchange along, bool ghost) {
    vec2 parts = ghost ? along.behind : along.ahead;
    EXACT float total = parts.x + parts.y;
    return flush(total);
}

#ifdef DISPERSIVE
// Green and Naghdi's head of the water's upward speed, which keeps crests from growing too steep. It holds for
// long, low waves, and would feed ripples. So it is turned down where the cells are small for the depth, and it
// ends before slopes.glsl begins to let ripples through.
float rising_head(vec3 stirred, float depth) {
    EXACT float calm = min(max(3.0 - 25.0 * stirred.z - 300.0 * stirred.y, 0.0), 1.0);
    EXACT float head = min(min(0.6666667 * depth, 3.5 * dx) * stirred.x, 0.01 * depth) * calm;
    return flush(head);
}
#endif

void main() {
    ivec2 cell = real_cell();
    vec4 here = LOAD(flow, cell);

    Exchange x = exchange(cell, here, X, 1);
    EXACT vec2 inflow = x.behind - x.ahead;
    vec2 fluxes = vec2(kept_flux(x, THIS_CELL.x < cell.x), 0.0);
#ifdef PLANE
    Exchange y = exchange(cell, here, Y, 2);
    inflow = inflow + (y.behind - y.ahead);
    fluxes.y = kept_flux(y, THIS_CELL.y < cell.y);
#endif

    EXACT float gain = inflow.x;
#ifdef SPONGE
    vec2 across = sponge_across(cell, 0.5), along = sponge_along(cell, 0.5);
    EXACT float rest = max((along.x > across.x ? along.y : across.y) - here.BED, 0.0);
    if (!CLOSING) gain = gain - (across.x + along.x) * (here.DEPTH + gain - rest);
#endif
    EXACT float change = gain + inflow.y;
    bool blocked = false;
#ifdef COVER
    vec4 covered = LOAD(cover, cell);
    blocked = covered.x + covered.y > 0.0;
    change = blocked ? 0.0 : change + covered.z * dt;
#endif

    EXACT float filled = max(here.DEPTH + change, 0.0);
    EXACT float depth = flush(filled);
    EXACT float head = depth + here.BED;
#ifdef DISPERSIVE
    head = head + rising_head(stirring(cell, depth), depth);
#endif
    STORE(moved, vec4(depth, fluxes, blocked || CLOSING ? BLOCKED : head));
}
