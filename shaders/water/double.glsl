// One level down the pyramid: the transpose of halve.glsl. pyramid.glsl explains it.
#include "pyramid.glsl"

INPUT(coarse, rgba32f);  // what it has handed down
OUTPUT(sums, rgba32f, 0);

vec3 sum_at(int number, int row) {
    ivec2 place = min(ivec2(max(number, 0), row), ivec2((fine.x - 1) >> 1, fine.y - 1));
#ifdef PLANE
    return LOAD(coarse, place.yx).yxz;
#else
    return LOAD(coarse, place).xyz;
#endif
}

void main() {
    int column = THIS_CELL.x, row = THIS_CELL.y;
    int number = (column + int(column > 2 * single_number())) >> 1;
    Pair pair = pair_at(number, row);
    bool second = column > pair.start;
    vec4 node = second ? pair.second : pair.first, share = shares(number, pair_at(number - 1, row), pair, second);
    vec3 low = sum_at(number - 1, row), own = sum_at(number, row), high = sum_at(number + 1, row);
    EXACT vec3 total = share.x * low + share.wyy * own + share.z * high;
    EXACT vec2 change = total.xy - total.z * node.xy;
    STORE(sums, handed_down(node, change));
}
