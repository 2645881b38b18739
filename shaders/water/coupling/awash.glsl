// Which of some cells are under water, as the bits of four numbers. The table has two cells in each texel.
#include "pass.glsl"

INPUT(flow, rgba32f);
uniform float least_depth;

void run(int item) {
    ivec4 flags = ivec4(0);
    for (int part = 0; part < 4; part++) {
        for (int bit = 0; bit < 16; bit += 2) {
            ivec4 pair = ivec4(LISTED(table, 32 * item + 8 * part + bit / 2));
            int both = int(LOAD(flow, pair.xy).DEPTH >= least_depth) + 2 * int(LOAD(flow, pair.zw).DEPTH >= least_depth);
            flags += ivec4(equal(ivec4(part), ivec4(0, 1, 2, 3))) * (both << bit);
        }
    }
    REPORT(0, vec4(flags));
}
