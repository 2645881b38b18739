// Lays an overlay's colours over the surface, for render/field.frag.glsl.
#include "projection.glsl"

uniform int columns;
in float number;
out vec2 UV;

void main() {
    vec2 place = numbered_point(number, columns);
    UV = place / water_size();
    gl_Position = project(place, water_surface(place));
}
