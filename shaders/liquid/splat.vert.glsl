// Each particle shares itself among four texels.
#include "particle.glsl"

uniform float share;       // of a texel that one fills
uniform float speed_unit;  // m/s

in float vx;
in float vy;
in int dye;
flat out vec2 middle;
flat out vec4 own_sums;
flat out vec4 own_dye;

void main() {
    middle = particle_place();
    own_sums = share * vec4(1.0, foam, 0.0, min(length(vec2(vx, vy)) * speed_unit, 2.0));
    vec4 color = vec4((ivec4(dye) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;
    own_dye = share * vec4(color.rgb * color.a, color.a);
    gl_PointSize = 2.0;
    gl_Position = wall_at(middle).z < -0.3 ? NOWHERE : in_clip(middle);
}
