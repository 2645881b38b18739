// One level down the pyramid: the transpose of halve.glsl. pyramid.glsl explains it.
#include "pyramid.glsl"

INPUT(coarse, rgba32f);  // what it has handed down
OUTPUT(sums, rgba32f, 0);

uniform float other_reach;  // of the coarser level, if that ends the octave that this one begins

vec3 sum_at(int number, int row) {
    ivec2 place = min(ivec2(max(number, 0), row), ivec2((fine.x - 1) >> 1, fine.y - 1));
#ifdef PLANE
    return FETCH(coarse, paged(place.yx, coarse_table)).yxz;
#else
    return FETCH(coarse, place).xyz;
#endif
}

void main() {
    int column = THIS_CELL.x, row = THIS_CELL.y;
    int number = (column + int(column > 2 * single_number())) >> 1;
    Pair before = pair_at(number - 1, row), pair = pair_at(number, row), after = pair_at(number + 1, row);
    bool second = column > pair.start;
    vec4 node = second ? pair.second : pair.first;
    vec2 signs = reflections(before, pair, after, row);
    vec4 along = shares(number, before, pair, after, second, signs, variances.x);
    vec4 across = shares(number, before, pair, after, second, signs, variances.y);
    vec3 low = sum_at(number - 1, row), own = sum_at(number, row), high = sum_at(number + 1, row);
    EXACT vec2 x = along.x * low.xz + along.wy * own.xz + along.z * high.xz;
    EXACT vec2 y = across.x * low.yz + across.y * own.yz + across.z * high.yz;
    EXACT vec2 change = vec2(x[0] - x[1] * node.x, y[0] - y[1] * node.y);
    // Both halves of an octave hold back alike, or rings would favour an axis. Only their reaches may differ.
    EXACT float held = held_back(reach, node.SHALLOWNESS);
    EXACT float alike = min(max(y[1] + (held - held_back(other_reach, node.SHALLOWNESS)), 0.0), 1.0);
    STORE(sums, handed_down(node, change, other_reach > 0.0 ? alike : held));
}
