// For drawing, copies a rectangle of a layer out of its atlas. Cells that have no page stay as they are.
#include "kernel.glsl"

INPUT(layer, rgba32f);
OUTPUT(seen, rgba32f, 0);
uniform ivec2 corner;

void main() {
    if (slot_of(corner + THIS_CELL, CELLS) == 0) discard;
    STORE(seen, LOAD(layer, corner + THIS_CELL));
}
