// Opaque liquid just in front of the sky, which keeps that from showing through the real one.
#include "beside.glsl"

uniform sampler2D body;
uniform vec2 per_texel;
uniform vec3 shallow_color;
uniform vec3 deep_color;
uniform vec4 MODULATE;

in vec2 place;
out vec4 result;

void main() {
    result = vec4(mix(shallow_color, deep_color, 0.7), 1.0) * MODULATE;
#if !PLAIN
    float height;
    bool across;
    vec4 liquid = textureLod(body, beside_wall(place, height, across) * per_texel, 0.0);
    result.a *= clamp(4.0 * max(liquid.x * step(0.2, liquid.z), liquid.w) - 2.3, 0.0, 1.0);
#endif
    result.rgb *= result.a;
}
