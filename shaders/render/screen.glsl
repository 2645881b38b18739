// For a material that reads what has been drawn before it.
uniform sampler2D screen_;
uniform vec2 SCREEN_PIXEL_SIZE;

// 0 to 1 across the screen, from its lower left. A surface's top row comes first.
#define SCREEN_UV (vec2(0.0, 1.0) + vec2(1.0, -1.0) * gl_FragCoord.xy * SCREEN_PIXEL_SIZE)

vec4 screen_texture(vec2 uv) {
    vec4 color = textureLod(screen_, vec2(uv.x, 1.0 - uv.y), 0.0);
    return vec4(color.rgb / max(color.a, 1e-3), color.a);
}
