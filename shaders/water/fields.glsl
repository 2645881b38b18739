// The water's fields, for any shader that draws them. `Water.bind` binds the textures and returns the values
// of these uniforms. The compiler drops those that a shader does not use, so set only those it has.
//
// `position` is in the water's own metres, from its lower-left corner; a side view ignores y. Values are
// interpolated, and held beyond the edges. `cell` is (column, row). Each function costs one fetch unless it
// says otherwise, so take several fields from one call of water_flow, water_froth or water_cover.

uniform sampler2D water_flow_map;
uniform sampler2D water_froth_map;
uniform sampler2D water_dye_map;
uniform sampler2D water_cover_map;
uniform ivec2 water_cells;      // columns, rows
uniform float water_cell_size;  // m
uniform vec4 water_layout;      // ghost cells at the left and bottom; one over the textures' size

struct WaterFlow {
    float depth, bed, surface;  // m
    vec2 velocity;              // m/s, from half a cell up and to the right; water_velocity is centred
};
struct WaterFroth {
    float foam, wetness;  // 0 to 1; wetness is 1 under water and fades on sand that the water has left
};
struct WaterCover {
    float ice, solid;  // 0 to 1
};

vec2 water_size() { return vec2(water_cells) * water_cell_size; }
ivec2 water_cell(vec2 position) {
    return clamp(ivec2(floor(position / water_cell_size)), ivec2(0), water_cells - 1);
}

vec2 water_uv_(vec2 position) {
    vec2 place = clamp(position * (1.0 / water_cell_size), vec2(0.5), vec2(water_cells) - 0.5);
    return (place + water_layout.xy) * water_layout.zw;
}
vec4 water_smooth_(sampler2D map, vec2 position) { return textureLod(map, water_uv_(position), 0.0); }
ivec2 water_texel_(ivec2 cell) { return clamp(cell, ivec2(0), water_cells - 1) + ivec2(water_layout.xy); }
// A layer that is switched off is a few texels of zeros.
vec4 water_exact_(sampler2D map, ivec2 cell) {
    return texelFetch(map, min(water_texel_(cell), textureSize(map, 0) - 1), 0);
}
WaterFlow water_flow_(vec4 texel) { return WaterFlow(texel.x, texel.w, texel.x + texel.w, texel.yz); }
vec4 water_dye_(vec4 texel) { return vec4(min(texel.rgb / max(texel.a, 1e-6), 1.0), texel.a); }

WaterFlow water_flow(vec2 position) { return water_flow_(water_smooth_(water_flow_map, position)); }
WaterFroth water_froth(vec2 position) {
    vec4 texel = water_smooth_(water_froth_map, position);
    return WaterFroth(texel.x, texel.y);
}
WaterCover water_cover(vec2 position) {
    vec4 texel = water_smooth_(water_cover_map, position);
    return WaterCover(texel.x, texel.y);
}
// The dye's colour, and its concentration from 0 to 1.
vec4 water_dye(vec2 position) { return water_dye_(water_smooth_(water_dye_map, position)); }
float water_depth(vec2 position) { return water_flow(position).depth; }
float water_bed(vec2 position) { return water_flow(position).bed; }
float water_surface(vec2 position) { return water_flow(position).surface; }
float water_foam(vec2 position) { return water_froth(position).foam; }
float water_wetness(vec2 position) { return water_froth(position).wetness; }
float water_ice(vec2 position) { return water_cover(position).ice; }
float water_solid(vec2 position) { return water_cover(position).solid; }
// Two fetches.
vec2 water_velocity(vec2 position) {
    vec2 uv = water_uv_(position), half_cell = 0.5 * water_layout.zw;
    return vec2(textureLod(water_flow_map, uv - vec2(half_cell.x, 0.0), 0.0).y,
                textureLod(water_flow_map, uv - vec2(0.0, half_cell.y), 0.0).z);
}

WaterFlow water_flow_at(ivec2 cell) { return water_flow_(texelFetch(water_flow_map, water_texel_(cell), 0)); }
vec4 water_dye_at(ivec2 cell) { return water_dye_(water_exact_(water_dye_map, cell)); }
float water_depth_at(ivec2 cell) { return water_flow_at(cell).depth; }
float water_bed_at(ivec2 cell) { return water_flow_at(cell).bed; }
float water_surface_at(ivec2 cell) { return water_flow_at(cell).surface; }
float water_foam_at(ivec2 cell) { return water_exact_(water_froth_map, cell).x; }
float water_wetness_at(ivec2 cell) { return water_exact_(water_froth_map, cell).y; }
float water_ice_at(ivec2 cell) { return water_exact_(water_cover_map, cell).x; }
float water_solid_at(ivec2 cell) { return water_exact_(water_cover_map, cell).y; }
// Three fetches.
vec2 water_velocity_at(ivec2 cell) {
    ivec2 texel = water_texel_(cell);
    vec2 behind = vec2(texelFetch(water_flow_map, texel - ivec2(1, 0), 0).y,
                       texelFetch(water_flow_map, max(texel - ivec2(0, 1), 0), 0).z);
    return 0.5 * (behind + texelFetch(water_flow_map, texel, 0).yz);
}
