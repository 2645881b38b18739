// A tile of two blocks a side. Those with no liquid are dropped, and the plain ones have a cheaper shader.
uniform mat3 to_clip;
uniform sampler2D blocks;
uniform sampler2D depths;
uniform vec2 window;
uniform vec4 region;
uniform vec3 to_node;  // from texels: a scale, then an offset

out vec2 place;
out float depth;

void main() {
    int tile = gl_VertexID / 6, vertex = gl_VertexID % 6, across = int(window.x) / (2 * BLOCK);
    ivec2 first = 2 * ivec2(tile % across, tile / across);
    vec4 kinds = vec4(texelFetch(blocks, first, 0).w, texelFetch(blocks, first + ivec2(1, 0), 0).w,
                      texelFetch(blocks, first + ivec2(0, 1), 0).w, texelFetch(blocks, first + 1, 0).w);
    bool plain = kinds == vec4(1.0), drawn = PLAIN == 1 ? plain : !plain && kinds != vec4(0.0);
    ivec2 corner = drawn ? ivec2(0x32 >> vertex & 1, 0x2c >> vertex & 1) : ivec2(0);
    place = clamp(vec2((first + 2 * corner) * BLOCK), region.xy, region.zw);
    depth = textureLod(depths, place / vec2(textureSize(depths, 0) * BLOCK), 0.0).x;
    gl_Position = vec4((to_clip * vec3(place * to_node.x + to_node.yz, 1.0)).xy, 0.0, 1.0);
}
