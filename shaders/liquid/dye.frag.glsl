// The mean dye, at half the window's resolution. It is smoothed less beside a wall.
uniform sampler2D walls;
uniform sampler2D sums;
uniform sampler2D dye_sums;
uniform vec2 per_texel;

out vec4 result;

void main() {
    vec2 here = 2.0 * gl_FragCoord.xy;
    vec4 wall = texelFetch(walls, ivec2(here), 0);
    float amount = 1e-4;
    result = vec4(0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec2 offset = 2.2 * vec2(tap % 3 - 1, tap / 3 - 1), there = (here + offset) * per_texel;
        float weight = tap == 4 ? 2.0 : tap % 2 == 1 ? 1.4 : 1.0;
        weight *= step(0.0, wall.z + abs(wall.w) + dot(wall.xy, offset));
        result += weight * textureLod(dye_sums, there, 0.0);
        amount += weight * textureLod(sums, there, 0.0).x;
    }
    // Within a body there are no particles, so it takes the colour of what is beside and beneath it.
    for (float reach = 4.0; reach < 40.0 && amount < 0.5 && wall.z < 0.0; reach *= 1.7) {
        for (int tap = -1; tap <= 1; tap++) {
            vec2 there = (here + reach * vec2(tap, tap == 0 ? -1.0 : -0.3)) * per_texel;
            result += textureLod(dye_sums, there, 0.0);
            amount += textureLod(sums, there, 0.0).x;
        }
    }
    result /= amount;
}
