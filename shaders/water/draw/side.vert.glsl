// A strip with two vertices to a column in view, so that the fields are fetched per column instead of per pixel.
#include "water/fields.glsl"

uniform mat3 to_clip;
uniform ivec2 window;  // its first column, and the step from one to the next
uniform float bottom;  // how far down to draw, in metres
uniform float PIXEL;   // metres

uniform vec4 stops[16];  // eight pairs: the shallow colour with its x, then the deep colour

out vec3 shallow_color;
out vec3 deep_color;
out vec2 place;
out vec4 column;  // surface, bed, foam, slope
out vec4 extras;  // ice, how far inside it, velocity, and the surface averaged over a few metres
out vec4 dye;

void main() {
    float x = clamp(float(window.x + window.y * (gl_VertexID / 2)) - 0.5, 0.0, float(water_cells.x)) * water_cell_size;
    vec2 here = vec2(x, 0.0), beside = vec2(water_cell_size, 0.0);
    WaterFlow flow = water_flow(here);
    WaterCover cover = water_cover(here);
    float slope = (water_surface(here + beside) - water_surface(here - beside)) / (2.0 * water_cell_size);
    float broad = 0.0;
    for (int step = -3; step <= 3; step++) broad += water_surface(here + vec2(0.3 * step, 0.0)) * (4 - abs(step));
    column = vec4(flow.surface, flow.bed, water_foam(here), slope);
    float inside = 0.0;
#if ICE
    for (int step = 1; step <= 8; step++) {
        inside += min(water_ice(here + vec2(0.2 * step, 0.0)), water_ice(here - vec2(0.2 * step, 0.0))) / 8.0;
    }
#endif
    shallow_color = stops[0].rgb;
    deep_color = stops[1].rgb;
    for (int stop = 2; stop < 16; stop += 2) {
        float along = clamp((x - stops[stop - 2].w) / max(stops[stop].w - stops[stop - 2].w, 1e-4), 0.0, 1.0);
        shallow_color = mix(shallow_color, stops[stop].rgb, along);
        deep_color = mix(deep_color, stops[stop + 1].rgb, along);
    }
    extras = vec4(cover.ice, inside, flow.velocity.x, broad / 16.0);
    dye = water_dye(here);
    // Two strips meet at the depth of the lowest bubbles.
    float seam = max(flow.surface - 1.2, bottom), top = flow.surface + 0.25 + 2.0 * PIXEL;
    vec2 span = FROTH == 1 ? vec2(seam, top) : vec2(bottom, seam);
    place = vec2(x, gl_VertexID % 2 == 0 ? span.x : span.y);
    gl_Position = vec4((to_clip * vec3(place, 1.0)).xy, 0.0, 1.0);
}
