// Evens out the soundings sideways, and the more the deeper they are, as light spreads. A steep face lets
// light in too. It also finds how closely liquid surrounds each block, so that a hollow can be hazy.
uniform sampler2D soundings;
uniform sampler2D blocks;
uniform vec2 window;
uniform int longest_run;
uniform vec3 to_art;  // from texels to the metres in which the patterns are drawn
uniform float TIME;

out vec4 result;  // the depth as a share of the deepest, that haze, shafts of light, and `run`

// A smooth zigzag from -1 to 1.
float wave(float x) {
    float t = abs(fract(x) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

vec4 sounding(int right, int up) {
    ivec2 there = ivec2(gl_FragCoord.xy) + ivec2(right, up);
    return texelFetch(soundings, clamp(there, ivec2(0), ivec2(window) / BLOCK - 1), 0);
}

// How many like blocks start here, or minus that if they are plain.
float run() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    float kind = texelFetch(blocks, here, 0).w, before = texelFetch(blocks, max(here - ivec2(1, 0), 0), 0).w;
    if (kind == 0.0 || (kind == before && here.x % longest_run != 0)) return 0.0;
    int count = 1, most = min(longest_run - here.x % longest_run, int(window.x) / BLOCK - here.x);
    while (count < most && texelFetch(blocks, here + ivec2(count, 0), 0).w == kind) count++;
    return float(kind == 1.0 ? -count : count);
}

void main() {
    vec4 own = sounding(0, 0);
    float spread = 0.7 + 0.45 * min(own.x, 6.0) + 1.5 * (1.0 - own.y);
    vec2 total = vec2(own.x, 1.0) * own.y, open = vec2(1.0), wet = vec2(mix(1.0, own.w, own.z)), aside = 0.5 * wet;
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
    vec2 art = gl_FragCoord.xy * BLOCK * to_art.x + to_art.yz;
    depth *= BLOCK * to_art.x / 6.0 * mix(0.25, 1.0, face * (2.0 - face));
    depth *= 1.0 + 0.06 * wave(art.x * 0.15 + 1.3 * depth + TIME * 0.08);
    float slant = art.x - 0.35 * art.y, shafts = wave(slant * 0.17 + TIME * 0.03) + wave(slant * 0.27 - TIME * 0.05);
    result = vec4(min(depth, 1.0), (around - own.w) / 8.0, 0.5 + 0.25 * shafts, run());
}
