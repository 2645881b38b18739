// Comes before an author's `void vertex()`, which may move the surface and fill its own varyings.
in float number;
uniform int columns;
uniform float TIME;
vec2 POSITION;  // the water's metres
float HEIGHT;   // metres
vec3 NORMAL;
out vec3 place_;
out vec3 normal_;

#include "projection.glsl"

void vertex();

void main() {
    POSITION = numbered_point(number, columns);
    HEIGHT = water_surface(POSITION);
    vec2 across = vec2(spacing.x, 0.0), along = vec2(0.0, spacing.y);
    vec2 rise = vec2(water_surface(POSITION + across) - water_surface(POSITION - across),
                     water_surface(POSITION + along) - water_surface(POSITION - along));
    NORMAL = normalize(vec3(-rise * height_scale * 0.5 / spacing, 1.0));
    vertex();
    place_ = vec3(POSITION, HEIGHT);
    normal_ = NORMAL;
    gl_Position = project(POSITION, HEIGHT);
}
