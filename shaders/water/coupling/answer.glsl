// Last, what the CPU needs: each hull's answer, and then the cells of each bin that hold something, as bits.
#include "blots.glsl"

INPUT(notes, rgba32f);
INPUT(claims, rgba32f);
INPUT(displaced, r32f);
uniform ivec2 hulls, bins;  // the first in the table, and how many

void run(int item) {
    ivec2 loads = item < hulls.y ? ivec2(LISTED(table, hulls.x + item).xy) : ivec2(0);
    EXACT vec4 found = vec4(0.0);
    for (int at = loads.x; at < loads.y; at++) found = found + LISTED(notes, 2 * at + 1);

    int first = 4 * (item - hulls.y), end = item < hulls.y ? first : min(first + 4, bins.y);
    for (int bin = first; bin < end; bin++) {
        int name = int(LISTED(table, bins.x + bin).x), flags = 0;
        for (int number = 0; number < BIN_CELLS; number++) {
            ivec2 cell = min(cell_of_bin(name, number), FIRST + counts.xy - 1);
            // A debt that has just left must be wiped from the claims, or it would be inherited twice.
            flags |= int(LOAD(displaced, cell).x != 0.0 || LOAD(claims, cell).w > 0.0) << number;
        }
        found = found + vec4(equal(ivec4(bin - first), ivec4(0, 1, 2, 3))) * float(flags);
    }
    REPORT(0, vec4(flush(found.x), flush(found.y), flush(found.z), found.w));
}
