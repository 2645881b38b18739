// A rim's wall or a solid cell, seen from the side: courses of stone under a pale coping.
#include "noise.glsl"

uniform vec4 area;
uniform float PIXEL;
uniform vec4 MODULATE;

in vec2 POSITION;
out vec4 result;

void main() {
    float down = area.w - POSITION.y, course = (down - 0.12) / 0.35;
    vec3 stone = mix(vec3(0.80, 0.71, 0.58), vec3(0.68, 0.58, 0.50), hash(vec2(floor(course), area.x)));
    stone *= 1.0 - 0.22 * clamp((0.03 - fract(course) * 0.35) / PIXEL + 0.5, 0.0, 1.0);
    stone = mix(stone, vec3(0.97, 0.92, 0.80), clamp((0.12 - down) / PIXEL + 0.5, 0.0, 1.0));
    result = vec4(stone, 1.0) * MODULATE;
    result.rgb *= result.a;
}
