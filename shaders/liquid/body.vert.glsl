// A rectangle for each run of like blocks. Dry ones are dropped, and plain ones have a cheaper shader.
uniform mat3 to_clip;
uniform sampler2D depths;
uniform vec2 window;
uniform vec4 region;
uniform vec3 to_node;  // from texels: a scale, then an offset

out vec2 place;

void main() {
    int number = gl_VertexID / 6, vertex = gl_VertexID % 6, across = int(window.x) / BLOCK;
    vec2 block = vec2(number % across, number / across), corner = vec2(0x32 >> vertex & 1, 0x2c >> vertex & 1);
    float run = texelFetch(depths, ivec2(block), 0).w * (PLAIN == 1 ? -1.0 : 1.0);
    place = clamp((block + corner * vec2(run, 1.0)) * BLOCK, region.xy, region.zw);
    gl_Position = vec4(run > 0.0 ? (to_clip * vec3(place * to_node.x + to_node.yz, 1.0)).xy : vec2(-9.0), 0.0, 1.0);
}
