// Evens out the soundings sideways, and the more the deeper they are, as light spreads.
uniform sampler2D soundings;
uniform vec2 window;
uniform float block_size;  // in the art's metres

out vec4 result;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(soundings, here, 0);
    float spread = 0.5 + 0.45 * min(own.x, 6.0) + 1.5 * (1.0 - own.y);
    vec2 total = vec2(own.x, 1.0) * own.y, open = vec2(1.0);
    for (int tap = 1; tap <= SPREAD; tap++) {
        vec4 left = texelFetch(soundings, ivec2(max(here.x - tap, 0), here.y), 0);
        vec4 right = texelFetch(soundings, ivec2(min(here.x + tap, int(window.x) / BLOCK - 1), here.y), 0);
        vec2 weight = exp(-0.5 * float(tap * tap) / (spread * spread)) * open * vec2(left.y, right.y);
        total += vec2(dot(weight, vec2(left.x, right.x)), weight.x + weight.y);
        open *= mix(vec2(0.3), vec2(1.0), vec2(left.z, right.z));
    }
    result = vec4(block_size * total.x / total.y, 0.0, 0.0, 0.0);
}
