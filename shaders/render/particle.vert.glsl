uniform mat3 to_clip;
uniform vec4 look[4];  // one uniform, as each costs a call for each pool
uniform float additive;
uniform vec4 MODULATE;

in vec2 corner;
in vec4 motion;
in vec4 life;
in vec4 own_tint;
out vec2 point;
out vec4 tint;

void main() {
    vec4 region = look[0], color = look[1], end_color = look[2];
    vec2 size = look[3].xy;  // at birth and at death
    float aspect = look[3].z, spin = look[3].w;  // the first is the image's height over its width
    float age = life.x / max(life.y, 1e-6);
    // A dead particle collapses to a point, which draws nothing.
    vec2 offset = corner * vec2(1.0, aspect) * mix(size.x, size.y, age) * life.z * 0.5 * step(age, 0.9999);
    float angle = life.w * (40.0 + spin * life.x / (1.0 + 0.3 * life.x)) * sign(spin);
    float c = cos(angle), s = sin(angle);
    gl_Position = vec4((to_clip * vec3(motion.xy + mat2(c, s, -s, c) * offset, 1.0)).xy, 0.0, 1.0);
    point = mix(region.xy, region.zw, corner * 0.5 + 0.5);
    vec4 shade = mix(color, end_color, age) * own_tint * MODULATE;
    shade.a *= min((1.0 - age) * 8.0, 1.0);
    tint = vec4(shade.rgb * shade.a, shade.a * (1.0 - additive));
}
