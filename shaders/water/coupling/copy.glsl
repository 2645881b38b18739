// A fragment shader cannot read what it writes, so it edits a layer into a spare. This brings the cells back.
#include "pass.glsl"

INPUT(spare, rgba32f);
WRITTEN(layer, rgba32f, 0);

#ifdef OVER_BINS
void run(ivec2 cell, ivec3 list) { PUT(layer, LOAD(spare, cell)); }
#else
void run(ivec2 cell) { PUT(layer, LOAD(spare, cell)); }
#endif
