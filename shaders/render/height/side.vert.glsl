// One cut side of the block: a strip from the surface down to the base.
#include "projection.glsl"

uniform vec2 outward;
uniform float base;

out vec4 section;  // metres along the side, height, surface, bed
out vec3 light;

void main() {
    vec2 along = abs(outward.yx);
    vec2 place = grid_point(along * float(gl_VertexID / 2)) * along + max(outward, 0.0) * water_size();
    WaterFlow here = water_flow(place);
    float height = gl_VertexID % 2 == 0 ? here.surface : min(base, here.surface);
    gl_Position = project(place, height);
    section = vec4(place.x + place.y, height, here.surface, here.bed);
    light = mix(daylight(vec3(outward, 0.0)), vec3(1.0), 0.35 + 0.2 * along.x);
}
