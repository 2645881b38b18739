// Surrounds an author's `vec4 fragment()`, which returns a colour with straight alpha.
in vec2 UV;        // 0 to 1 across the sprite, from its lower left
in vec2 POSITION;  // the sprite's own metres
uniform float TIME;
uniform vec4 MODULATE;
uniform mat3 TO_WORLD;
uniform sampler2D atlas;
uniform vec4 region;
uniform vec2 water_origin;
uniform float light_only_;
out vec4 result;

vec2 world_position() {
    return (TO_WORLD * vec3(POSITION, 1.0)).xy;
}

// Where a point of the world is in the water's metres, for the functions of "water/fields.glsl".
vec2 water_position(vec2 world) {
    return world - water_origin;
}
vec2 water_position() {
    return water_position(world_position());
}

// The sprite's own image, or the cell of its sheet.
vec4 sprite_texture(vec2 uv) {
    vec4 texel = textureLod(atlas, mix(region.xy, region.zw, clamp(uv, 0.0, 1.0)), 0.0);
    return vec4(texel.rgb / max(texel.a, 1e-4), texel.a);
}

vec4 fragment();

void main() {
    vec4 color = fragment() * MODULATE;
    // The subtraction also keeps a simple shader off llvmpipe's quick path; see image.frag.glsl.
    result = vec4(color.rgb * color.a, color.a * (1.0 - light_only_));
}
