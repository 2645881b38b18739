// The coming season's picture, fading in behind a billowing edge of bright mist.
uniform sampler2D picture;
uniform float front;
uniform float soft;  // metres on each side of the front
uniform vec4 mist;

float wave(float x) {
    float t = abs(fract(x) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

vec4 fragment() {
    float y = POSITION.y;
    float billow = 0.17 * wave(y * 0.06 + TIME * 0.25) + 0.08 * wave(y * 0.21 - TIME * 0.5) + 0.03 * wave(y * 0.63 + TIME);
    float across = clamp(((POSITION.x - front) / soft + billow) / 0.72, -1.0, 1.0);
    // Above its top, the highest 6 m of the sky repeat in a mirror.
    float row = y > 27.5 ? 21.5 + abs(mod(y - 27.5, 12.0) - 6.0) : y;
    vec3 color = textureLod(picture, (vec2(POSITION.x, min(row, 27.45)) + 0.5) / vec2(49.0, 28.0), 0.0).rgb;
    float cover = smoothstep(-0.7, 0.3, across), bell = 1.0 - across * across;
    float veil = mist.a * bell * bell * bell * clamp(y * 0.2 - 0.7, 0.0, 1.0);
    float alpha = cover + veil - cover * veil;
    return vec4((color * cover * (1.0 - veil) + mist.rgb * veil) / max(alpha, 1e-4), alpha);
}
