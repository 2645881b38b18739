// The vertex shader of a fragment kernel that is TILED: two triangles over each listed tile. See kernel.glsl.
#include "pages.glsl"

uniform sampler2D tiles;
uniform ivec3 written_table;
uniform ivec2 listed;
uniform vec2 target_size;
flat out float closing;
flat out ivec2 to_cell;

void main() {
    int corner = gl_VertexID % 6, number = listed.x + gl_VertexID / 6;
    vec4 tile = texelFetch(tiles, ivec2(number % LIST_WIDTH, number / LIST_WIDTH), 0);
    ivec2 texel = paged(ivec2(tile.xy), written_table);
    vec2 place = vec2(texel) + vec2(corner & 1, corner > 1 && corner < 5) * float(TILE);
    closing = tile.z;
    to_cell = ivec2(tile.xy) - texel;
    gl_Position = vec4(2.0 * clamp(place, vec2(0.0), target_size) / target_size - 1.0, 0.0, 1.0);
}
