// Irons out the ripples that uneven particles leave in a surface, and the more if it is calm. Only like
// densities are mixed, which spares edges that are steep.
uniform sampler2D sums;
uniform vec2 window;

out vec4 result;  // density, foam and room

const int OFFSETS[4] = int[](2, 4, 7, 10);
const float WEIGHTS[4] = float[](1.0, 1.1, 1.0, 0.7);

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(sums, here, 0);
    float density = min(own.x, 1.0), picky = 1.5 + 0.8 * own.w;
    vec2 total = vec2(density, 1.0);
    for (int tap = 0; tap < 4; tap++) {
        vec4 left = texelFetch(sums, ivec2(max(here.x - OFFSETS[tap], 0), here.y), 0);
        vec4 right = texelFetch(sums, ivec2(min(here.x + OFFSETS[tap], int(window.x) - 1), here.y), 0);
        vec2 others = min(vec2(left.x, right.x), 1.0), gap = others - density;
        vec2 like = max(1.0 - picky * gap * gap, 0.0);
        vec2 weight = WEIGHTS[tap] * like * like * vec2(left.z, right.z) / (1.0 + 0.25 * own.w * float(tap * tap));
        total += vec2(dot(weight, others), weight.x + weight.y);
    }
    result = vec4(mix(density, total.x / total.y, smoothstep(1.5, 3.0, total.y)), own.yz, 0.0);  // not a thin jet
}
