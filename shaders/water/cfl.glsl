// The fastest signal in each block of cells, from which the length of the next steps is chosen.
#include "kernel.glsl"

INPUT(flow, rgba32f);
OUTPUT(fastest, rg32f, 0);

#ifdef PLANE
const float DIMENSIONS = 2.0, CURRENT_MARGIN = 1.875;
const ivec2 BLOCK = ivec2(CFL_BLOCK);
#else
const float DIMENSIONS = 1.0, CURRENT_MARGIN = 1.25;
const ivec2 BLOCK = ivec2(CFL_BLOCK, 1);
#endif

void main() {
    float most = 0.0;
    for (int row = 0; row < BLOCK.y; row++) {
        for (int column = 0; column < BLOCK.x; column++) {
            vec4 here = LOAD(flow, FIRST + min(THIS_CELL * BLOCK + ivec2(column, row), counts.xy - 1));
            EXACT float square = GRAVITY * DIMENSIONS * here.DEPTH;
            EXACT float waves = root(square);
            // The margin asks for shorter steps just before the current would meet max_speed.
            EXACT float current = CURRENT_MARGIN * max(abs(here.y), abs(here.z));
            EXACT float moving = max(waves + (abs(here.y) + abs(here.z)), current);
            most = max(most, here.DEPTH > FILM ? moving : waves);
        }
    }
    STORE(fastest, vec4(most, 0.0, 0.0, 0.0));
}
