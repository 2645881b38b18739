// Evens out the soundings sideways, and the more the deeper they are, as light spreads. A steep face lets
// light in too. It also finds how closely liquid surrounds each block, so that a hollow can be hazy.
uniform sampler2D soundings;
uniform vec2 window;
uniform float block_size;  // in the art's metres

out vec4 result;

vec4 sounding(int right, int up) {
    return texelFetch(soundings, clamp(ivec2(gl_FragCoord.xy) + ivec2(right, up), ivec2(0), ivec2(window) / BLOCK - 1), 0);
}

void main() {
    vec4 own = sounding(0, 0);
    float spread = 0.7 + 0.45 * min(own.x, 6.0) + 1.5 * (1.0 - own.y);
    vec2 total = vec2(own.x, 1.0) * own.y, open = vec2(1.0), wet = own.ww, aside = 0.5 * own.ww;
    for (int tap = 1; tap <= SPREAD; tap++) {
        vec4 left = sounding(-tap, 0), right = sounding(tap, 0);
        vec2 weight = exp(-0.5 * float(tap * tap) / (spread * spread)) * open * vec2(left.y, right.y);
        total += vec2(dot(weight, vec2(left.x, right.x)), weight.x + weight.y);
        open *= mix(vec2(0.3), vec2(1.0), vec2(left.z, right.z));
        wet = mix(wet, vec2(left.w, right.w), step(0.9, open) * own.z);
        aside += wet;
    }
    float depth = total.x / total.y, face = min(aside.x, aside.y) / (SPREAD + 0.5);
    float around = 0.0;
    for (int tap = 0; tap < 9; tap++) around += sounding(tap % 3 * 2 - 2, tap / 3 * 2 - 2).w;
    result = vec4(block_size * depth * mix(0.25, 1.0, face * (2.0 - face)), (around - own.w) / 8.0, 0.0, 0.0);
}
