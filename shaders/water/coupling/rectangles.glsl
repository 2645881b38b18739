// The vertex shader of a pass: two triangles over each of the table's bins, or else over one rectangle.
uniform vec2 target_size;
#ifdef OVER_BINS
#include "bins.glsl"
uniform sampler2D table;
uniform ivec4 span;
flat out ivec3 bin_list;
#else
uniform ivec4 rectangle;  // its corner and size
#endif

void main() {
    int corner = gl_VertexID % 6;
    ivec2 far = ivec2(corner & 1, corner > 1 && corner < 5);
#ifdef OVER_BINS
    int number = span.x + gl_VertexID / 6;
    ivec4 found = ivec4(texelFetch(table, ivec2(number % LIST_WIDTH, number / LIST_WIDTH), 0));
    ivec2 place = cell_of_bin(found.x, 0) + far * BIN;
    bin_list = found.yzw;
#else
    ivec2 place = rectangle.xy + far * rectangle.zw;
#endif
    gl_Position = vec4(2.0 * min(vec2(place), target_size) / target_size - 1.0, 0.0, 1.0);
}
