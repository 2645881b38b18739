// For total.glsl, the greatest in each row: of the blocks of cfl.glsl, or of the surface.
#include "pass.glsl"

#ifdef SURFACE
INPUT(flow, rgba32f);
#else
INPUT(fastest, rg32f);
#endif
uniform int columns;

void run(int item) {
    float most = -BLOCKED;
    for (int column = 0; column < columns; column++) {
#ifdef SURFACE
        vec4 water = LOAD(flow, FIRST + ivec2(column, item));
        most = max(most, water.DEPTH + water.BED);
#else
        most = max(most, FETCH(fastest, ivec2(column, item)).x);
#endif
    }
    REPORT(0, vec4(0.0, 0.0, most, 0.0));
}
