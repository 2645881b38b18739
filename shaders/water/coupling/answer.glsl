// For each hull: the water's answer to its loads, which the next tick's sum.glsl reads.
#include "pass.glsl"

INPUT(notes, rgba32f);
uniform int stamps;  // the first in the table

void run(int item) {
    ivec2 loads = ivec2(LISTED(table, stamps + 7 * item + 6).zw);
    EXACT vec4 found = vec4(0.0);
    for (int at = loads.x; at < loads.y; at++) found = found + LISTED(notes, 2 * at + 1);
    REPORT(0, flushed(found));
}
