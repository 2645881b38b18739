// Works out, once a cell in view, everything about the view from above that needs neighbours. The results are
// 8-bit textures, which software GL filters far faster than the solver's floats.
#include "water/fields.glsl"
#include "water/draw/beside.glsl"

uniform vec3 shallow_color;
uniform vec3 deep_color;
uniform float rest_level;
uniform ivec3 window;  // its first column and row, and the step from one to the next
uniform ivec4 outflows;  // the cells of the sponge on each side, if a river runs into it

layout(location = 0) out vec4 ground;  // what lies beneath the surface, lit and tinted; the sun's focusing
layout(location = 1) out vec4 shape;   // slope of the surface; distance above or below the shore; foam
layout(location = 2) out vec4 cover;   // ice; obstacle; greenness; speed

const vec2 SUN = vec2(0.62, 0.78);
const float WET = 0.004;
const ivec2 WAYS[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));

// A sponge stops a current, which heaps up, foams and falls away there. The river is drawn as if it ran on.
const float REACH = 1.8;  // of the heap, in the sponge's widths

vec2 share_of_waves(ivec2 cell) {
    vec4 inwards = vec4(cell.x, water_cells.x - 1 - cell.x, cell.y, water_cells.y - 1 - cell.y);
    vec4 widths = vec4(outflows), share = smoothstep(1.0, REACH, inwards / max(widths, 1.0));
    share = max(share, step(widths, vec4(0.0)));
    return min(share.xz, share.yw);
}

float depth_if_it_ran_on(ivec2 cell, WaterFlow here, float share) {
    if (share == 1.0 || here.depth <= WET) return here.depth;
    ivec4 reach = ivec4(REACH * vec4(outflows));
    WaterFlow before = drawn_flow_at(clamp(cell, reach.xz, water_cells - 1 - reach.yw));
    return before.depth > WET ? mix(max(before.surface - here.bed, 0.0), here.depth, share) : here.depth;
}

void main() {
    ivec2 cell = window.xy + window.z * ivec2(gl_FragCoord.xy);
    WaterFlow here = drawn_flow_at(cell);
    // Dry neighbours count as level with this cell, or every bank would look like a wave.
    vec4 levels, further, beds;
    float nearest_water = -1e6;
    for (int i = 0; i < 4; i++) {
        WaterFlow next = drawn_flow_at(cell + WAYS[i]), beyond = drawn_flow_at(cell + 2 * WAYS[i]);
        bool wet = next.depth > WET;
        levels[i] = wet ? next.surface : here.surface;
        further[i] = wet && beyond.depth > WET ? beyond.surface : levels[i];
        beds[i] = next.bed;
        nearest_water = max(nearest_water, wet ? next.surface : -1e6);
    }
    float per_metre = 1.0 / water_cell_size, is_wet = step(WET, here.depth);
    vec2 waves = share_of_waves(cell);
    float share = min(waves.x, waves.y), seen_depth = depth_if_it_ran_on(cell, here, share);
    vec2 slope = (levels.xz - levels.yw) * 0.5 * per_metre * waves * is_wet;
    vec2 bed_slope = (beds.xz - beds.yw) * 0.5 * per_metre;
    // Over two cells, or the finest ripples would mottle the crests.
    float curvature = dot(further - here.surface, 0.25 * waves.xxyy) * per_metre * per_metre * is_wet;
    // Carried on below zero up the bank, so that the shore falls smoothly between cells.
    float depth = here.depth > WET ? here.depth : min(max(nearest_water - here.bed, -0.25), -0.004);

    float height = here.bed - rest_level;
    float green = smoothstep(0.55, 0.95, height) * (1.0 - smoothstep(0.7, 1.1, length(bed_slope)));
    float wetness = max(water_wetness_at(cell), is_wet);
    vec3 land = mix(vec3(0.95, 0.86, 0.66), vec3(0.76, 0.63, 0.45), wetness * (1.0 - 0.6 * is_wet));
    land = mix(land, vec3(0.60, 0.54, 0.52), smoothstep(0.6, 1.3, length(bed_slope)));
    land = mix(land, mix(vec3(0.55, 0.74, 0.36), vec3(0.29, 0.53, 0.31), smoothstep(0.8, 3.0, height)), green * (1.0 - 0.5 * wetness));
    float light = clamp(-dot(bed_slope, SUN), -0.9, 0.9);
    land *= 1.0 + light * vec3(0.36, 0.32, 0.2);

    vec3 water = mix(shallow_color, deep_color, 1.0 - exp(-max(seen_depth - 0.25, 0.0) * 0.62));
    water = mix(water, water * vec3(0.62, 1.12, 1.16), 0.6 * smoothstep(0.3, 1.2, seen_depth));
    vec3 color = mix(land, water, is_wet * (1.0 - 0.86 * exp(-seen_depth * 2.3)));
    vec4 dye = water_dye_at(cell);
    color = mix(color, dye.rgb, 0.92 * sqrt(dye.a) * smoothstep(0.0, 0.06, here.depth));

    // Both are squeezed, so that a wake a few centimetres high shows beside a breaker.
    ground = vec4(color, 0.5 - 0.5 * curvature / (0.16 + abs(curvature)));
    shape = vec4(0.5 + 0.5 * slope / (0.11 + length(slope)), 0.5 + 0.5 * depth / (0.25 + abs(depth)), share * water_foam_at(cell));
    cover = vec4(water_ice_at(cell), water_solid_at(cell), green, 0.25 * length(here.velocity));
}
