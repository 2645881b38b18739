// Makes one texel of the rows' notes: the sums of x and y, and the greatest z.
#include "pass.glsl"

INPUT(notes, rgba32f);
uniform int rows;

void run(int item) {
    EXACT vec2 sums = vec2(0.0);
    float most = -BLOCKED;
    for (int row = 0; row < rows; row++) {
        vec4 note = LISTED(notes, row);
        sums = sums + note.xy;
        most = max(most, note.z);
    }
    REPORT(0, vec4(sums, most, 0.0));
}
