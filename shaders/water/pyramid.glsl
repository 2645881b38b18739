// What halve.glsl and double.glsl share. With slopes.glsl, they make waves disperse.
//
// Water obeys Airy's theory if the slope that pushes it is filtered by tanh(kh) / kh. The filter is a pyramid of
// ever coarser averages. What a level loses by being averaged is an octave of detail, and that is held back by a
// share that grows with the depth. Going down is the exact transpose of going up, so energy is kept over any bed.
//
// A node is (slope along its level's width, slope across it, mass, shallowness). Slopes are weighted by the root
// of the depth. Mass is the share that is water, and shallowness is a cell's side over the depth. The signs of
// those two say whether water links it to the next node along, and across. Nothing is averaged where there is
// no link, so the filter never reaches through a wall.
//
// A level halves the width of the one before, and is then stored on its side, so that one pass serves both axes.
#include "kernel.glsl"

INPUT(nodes, rgba32f);  // the finer level
#define MASS z
#define SHALLOWNESS w

uniform ivec2 fine;   // its size
uniform ivec3 fine_table, coarse_table;  // see pages.glsl
uniform float ratio;  // of the coarser level's width to that
uniform vec2 variances;  // of the shares of the two slopes
uniform float reach;  // in cells, of the level that is written

// The nodes that make one coarser node. Where their count is odd, the middle one is single.
struct Pair {
    int start;
    bool single;
    vec4 first, second;
    float from_behind, from_ahead;  // how much it takes of its neighbours' shares
};

vec4 node_at(int column, int row) {
    vec4 node = FETCH(nodes, paged(clamp(ivec2(column, row), ivec2(0), fine - 1), fine_table));
    return column >= 0 && column < fine.x && row >= 0 && row < fine.y ? node : vec4(0.0);
}

int single_number() {
    return (fine.x & 1) == 1 ? (fine.x + 1) >> 2 : fine.x;
}

Pair pair_at(int number, int row) {
    bool single = number == single_number();
    int start = 2 * number - int(number > single_number());
    vec4 first = node_at(start, row), second = node_at(start + int(!single), row);
    // Where a wall cuts it short, it stands in part for its neighbour's reflection.
    bool split = first.MASS < 0.0 && !single;
    EXACT float fill = min(0.5 * (abs(first.MASS) + (split ? 0.0 : abs(second.MASS))), 1.0);
    bool ahead = second.MASS > 0.0 && !split, behind = node_at(start - 1, row).MASS > 0.0;
    return Pair(start, single, first, second, ahead ? 1.0 : fill, behind ? 1.0 : fill);
}

// A wall runs between them. The coarser node stands for the first, and the second, an orphan, joins the next.
bool is_split(Pair pair) {
    return pair.first.MASS < 0.0 && !pair.single;
}

// A wall that is square to the line reflects the slope along it with the other sign. If water passes the same face
// in the next line, the wall is slanted, and most of that slope runs along it unchanged.
float reflection(int face, int row) {
#ifdef PLANE
    return node_at(face, row - 1).MASS > 0.0 || node_at(face, row + 1).MASS > 0.0 ? 1.0 : -1.0;
#else
    return -1.0;
#endif
}

bool leads_on(Pair pair) {
    return pair.second.MASS > 0.0 && !is_split(pair);
}

// Of the nearest walls behind a pair and ahead of it. One that has an orphan on this side is further off, and weaker.
vec2 reflections(Pair before, Pair pair, Pair after, int row) {
    Pair back = leads_on(before) ? before : pair, front = leads_on(pair) ? after : pair;
    bool orphaned = before.second.MASS > 0.0 && is_split(before);
    float behind = reflection(back.start - 1 - int(orphaned) + int(back.first.MASS == 0.0), row);
    EXACT float weakened = min(behind + (orphaned ? before.second.MASS : 0.0), 1.0);
    return vec2(weakened, reflection(front.start + int(!front.single && !is_split(front)), row));
}

// What a node gives to the coarser nodes: the one before, its own, the next, and its own again as a mirror has it.
//
// Their mean is the node's own place, and their `variance` is given. A share that a wall cuts off stays with its
// own node. The slope along the line takes the `signs` of its reflection.
vec4 shares(int number, Pair before, Pair pair, Pair after, bool second, vec2 signs, float variance) {
    bool joined = pair.first.MASS > 0.0, linked = pair.second.MASS > 0.0;
    bool back = leads_on(before) && (joined || !second);
    bool onward = linked && (joined || second);
    EXACT float offset = (float(pair.start + int(second)) + 0.5) * ratio - (float(number) + 0.5);
    EXACT float moment = variance + offset * offset;
    EXACT float low = 0.5 * (moment - offset), own = 1.0 - moment, high = 0.5 * (moment + offset);
    EXACT float cut_low = back ? low - low * before.from_ahead : low;
    EXACT float cut_high = onward ? high - high * after.from_behind : high;
    EXACT vec4 found = vec4(low - cut_low, own + (cut_low + cut_high), high - cut_high, own + (signs.x * cut_low + signs.y * cut_high));
    if (second && (pair.single || is_split(pair))) return vec4(0.0, 0.0, float(linked && !pair.single), 0.0);
    return found;
}

// The share of an octave that is held back: 1 - span / depth in deep water, easing to 0 as it shoals.
float held_back(float span, float shallowness) {
    EXACT float x = span * abs(shallowness);
    EXACT float over = max(x - 0.7, 0.0);
    EXACT float held = max(1.0 - (x - 0.8333333 * over * over), 0.0);
    return x < WHOLE ? held : 0.0;
}

// What a node hands to the finer level: `change` from those above, plus its own held slopes, and that share.
vec4 handed_down(vec4 node, vec2 change, float held) {
    EXACT vec2 total = change + held * node.xy;
    return vec4(flush(total.x), flush(total.y), held, 0.0);
}
