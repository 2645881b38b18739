// Copies chosen texels of a layer, to be read back in one go.
#include "pass.glsl"

INPUT(LAYER, FORMAT);

void run(int item) { REPORT(0, FETCH(LAYER, ivec2(LISTED(table, item).xy))); }
