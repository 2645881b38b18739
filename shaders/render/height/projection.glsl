// The tilted camera and the grid, shared by the surface and the cut sides. `Projection.project` is its twin.
#include "water/fields.glsl"

uniform mat3 to_clip;
uniform mat3 axes;       // into right, up and towards the camera
uniform vec3 focus;
uniform float nearness;  // one over the camera's distance
uniform float nearest;
uniform float height_scale;
uniform vec2 spacing;    // between vertices, m
uniform vec3 sun;

vec2 grid_point(vec2 index) { return clamp((index - 0.5) * spacing, vec2(0.0), water_size()); }
vec2 numbered_point(float number, int columns) {
    float row = floor((number + 0.5) / float(columns));
    return grid_point(vec2(number - row * float(columns), row));
}

vec4 project(vec2 place, float height) {
    vec3 seen = axes * (vec3(place, height * height_scale) - focus);
    float w = 1.0 - seen.z * nearness;
    // This z puts the near plane where w is `nearest`.
    return vec4((to_clip * vec3(seen.xy, w)).xy, w * 0.5 - nearest * 1.5, w);
}

// Warm sun and violet-blue shade.
vec3 daylight(vec3 normal) {
    return mix(vec3(0.62, 0.64, 0.82), vec3(1.08, 1.03, 0.94), clamp(dot(normal, sun) * 1.15, 0.0, 1.0));
}
