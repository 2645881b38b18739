// A square for each block. Those with no liquid are dropped, and the plain ones have a cheaper shader.
uniform mat3 to_clip;
uniform sampler2D blocks;
uniform sampler2D depths;
uniform vec2 window;
uniform vec2 per_texel;
uniform vec4 region;
uniform vec3 to_node;  // from texels: a scale, then an offset

out vec2 place;
out float depth;

void main() {
    int number = gl_VertexID / 6, vertex = gl_VertexID % 6, across = int(window.x) / BLOCK;
    ivec2 block = ivec2(number % across, number / across), corner = ivec2(0x32 >> vertex & 1, 0x2c >> vertex & 1);
    place = clamp(vec2((block + corner) * BLOCK), region.xy, region.zw);
    depth = textureLod(depths, place * per_texel, 0.0).x;
    gl_Position = vec4((to_clip * vec3(place * to_node.x + to_node.yz, 1.0)).xy, 0.0, 1.0);
    if (texelFetch(blocks, block, 0).w != float(2 - PLAIN)) gl_Position = vec4(-9.0, -9.0, 0.0, 1.0);
}
