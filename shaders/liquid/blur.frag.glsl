// Smooths the sums along one axis, but not through a wall. The last pass turns them into means, so that
// liquid is as dense beside a solid as anywhere, and goes on a little way into it.
uniform sampler2D walls;
uniform sampler2D sums;
uniform vec2 window;

out vec4 result;  // at last: density, foam, room and speed

const ivec2 AXIS = ivec2(1 - LAST, LAST);
const float WEIGHTS[4] = float[](1.0, 0.74, 0.3, 0.06);

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy), last = ivec2(window) - 1;
    vec4 wall = texelFetch(walls, here, 0);
    float rise = dot(wall.xy, vec2(AXIS)), over_middle = wall.z + abs(wall.w);
    result = vec4(0.0);
    for (int tap = -3; tap <= 3; tap++) {
        ivec2 there = clamp(here + tap * AXIS, ivec2(0), last);
        float weight = WEIGHTS[abs(tap)] * step(0.0, over_middle + float(tap) * rise);
        result += weight * texelFetch(sums, there, 0);
    }
#if LAST
    float amount = max(result.x, 1e-3);
    result = vec4(result.x / max(result.z, 0.05), result.y / amount, min(result.z / 4.0, 1.0), result.w / amount);
#endif
}
