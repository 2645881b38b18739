// The vertex shader of a pass: two triangles over each of the table's bins, or else over one rectangle.
// If the water is PAGED, a rectangle of cells is drawn a page at a time.
#include "water/pages.glsl"

uniform vec2 target_size;
flat out ivec2 to_cell;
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
    ivec2 first = cell_of_bin(found.x, 0), size = BIN, texel = paged(first, CELLS);
    bin_list = found.yzw;
#elif defined(OVER_BOX) && defined(PAGED)
    ivec2 end = rectangle.xy + rectangle.zw, low = (rectangle.xy - 2) / TILE, high = (end - 3) / TILE;
    int number = gl_VertexID / 6, across = high.x - low.x + 1;
    ivec2 page = (low + ivec2(number % across, number / across)) * TILE + 2, first = max(page, rectangle.xy);
    ivec2 size = max(min(page + TILE, end) - first, 0), texel = paged(min(first, end - 1), CELLS);
#else
    ivec2 first = rectangle.xy, size = rectangle.zw, texel = first;
#endif
    ivec2 place = texel + far * size;
    to_cell = first - texel;
    gl_Position = vec4(2.0 * min(vec2(place), target_size) / target_size - 1.0, 0.0, 1.0);
}
