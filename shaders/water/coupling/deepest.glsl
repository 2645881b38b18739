// Keeps the high-water mark.
#include "pass.glsl"

INPUT(flow, rgba32f);
EDITED(deepest, r32f, 0);

void run(ivec2 cell) { PUT(deepest, vec4(max(LOAD(deepest, cell).x, LOAD(flow, cell).DEPTH))); }
