// One level up the pyramid: a mean of six nodes, weighted by their masses. pyramid.glsl explains it.
#include "pyramid.glsl"

OUTPUT(coarse, rgba32f, 0);

uniform bool top;  // it is the last, so it turns back at once

vec4 added(vec4 total, vec4 node, float along, float across) {
    EXACT float mass = abs(node.MASS);
    EXACT float weight = across * mass;
    EXACT vec4 sum = total + vec4(along * mass * node.x, weight * node.y, weight, weight * abs(node.SHALLOWNESS));
    return sum;
}

// What the first, or the second, of each of three pairs gives to the middle one's node; and that mirrored.
vec4 given(int number, Pair before, Pair pair, Pair after, bool second, vec2 signs, float variance) {
    vec4 own = shares(number, before, pair, after, second, signs, variance);
    float high = shares(number - 1, before, before, pair, second, signs, variance).z;
    return vec4(high, own.y, shares(number + 1, pair, after, after, second, signs, variance).x, own.w);
}

vec4 gathered(vec4 total, int number, Pair before, Pair pair, Pair after, bool second, vec2 signs) {
    vec4 along = given(number, before, pair, after, second, signs, variances.x);
    vec4 across = given(number, before, pair, after, second, signs, variances.y);
    total = added(total, second ? before.second : before.first, along.x, across.x);
    total = added(total, second ? pair.second : pair.first, along.w, across.y);
    return added(total, second ? after.second : after.first, along.z, across.z);
}

void main() {
#ifdef PLANE
    int number = THIS_CELL.y, row = THIS_CELL.x;
#else
    int number = THIS_CELL.x, row = 0;
#endif
    Pair before = pair_at(number - 1, row), pair = pair_at(number, row), after = pair_at(number + 1, row);
    vec2 signs = reflections(before, pair, after, row);
    vec4 total = gathered(vec4(0.0), number, before, pair, after, false, signs);
    total = gathered(total, number, before, pair, after, true, signs);

    bool wet = total.MASS > 1e-9;
    float per_mass = wet ? reciprocal(total.MASS) : 0.0;
    EXACT vec4 mean = vec4(total.xy * per_mass, wet ? ratio * total.MASS : 0.0, total.SHALLOWNESS * per_mass);
    bool onward = leads_on(pair);
#ifdef PLANE
    bool by_second = pair.second.SHALLOWNESS > 0.0 && !is_split(pair) && !is_split(pair_at(number, row + 1));
    bool across = pair.first.SHALLOWNESS > 0.0 || by_second;
    vec4 node = vec4(flush(mean.y), flush(mean.x), across ? mean.z : -mean.z, onward ? mean.w : -mean.w);
#else
    vec4 node = vec4(flush(mean.x), flush(mean.y), onward ? mean.z : -mean.z, mean.w);
#endif
    STORE(coarse, top ? handed_down(node, vec2(0.0), held_back(reach, node.SHALLOWNESS)) : node);
}
