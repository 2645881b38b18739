// How much liquid lies over the foot of each block, in blocks, and how far that can be trusted.
uniform sampler2D blocks;
uniform vec2 window;
uniform int reach;

out vec4 result;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    float depth = 0.0, wet = 0.0, trust = 1.0;
    vec4 block = vec4(0.0);
    for (int row = min(here.y + reach, int(window.y) / BLOCK - 1); row >= here.y; row--) {
        block = texelFetch(blocks, ivec2(here.x, row), 0);
        wet = mix(wet, block.x, min(4.0 * block.y, 1.0));  // a solid counts as whatever is on top of it
        depth = depth * mix(0.45, 1.0, min(2.0 * wet, 1.0)) + wet;
        trust = block.z < 0.5 && wet < 0.9 ? 0.02 : mix(mix(trust, 1.0, 0.4), trust, wet);
    }
    result = vec4(depth, trust * (0.03 + wet), block.z, wet);
}
