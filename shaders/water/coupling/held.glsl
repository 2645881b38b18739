// Last, what the CPU needs of a laying: the cells of each bin that hold something, as bits.
#include "pass.glsl"

INPUT(claims, rgba32f);
INPUT(displaced, r32f);
uniform ivec2 bins;  // the first in the table, and how many

void run(int item) {
    vec4 found = vec4(0.0);
    for (int bin = 4 * item; bin < min(4 * item + 4, bins.y); bin++) {
        int name = int(LISTED(table, bins.x + bin).x), flags = 0;
        for (int number = 0; number < BIN_CELLS; number++) {
            ivec2 cell = min(cell_of_bin(name, number), FIRST + counts.xy - 1);
            // A debt that has just left must be wiped from the claims, or it would be inherited twice.
            flags |= int(LOAD(displaced, cell).x != 0.0 || LOAD(claims, cell).w > 0.0) << number;
        }
        found = found + vec4(equal(ivec4(bin & 3), ivec4(0, 1, 2, 3))) * float(flags);
    }
    REPORT(0, found);
}
