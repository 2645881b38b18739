// Inside a solid the nearest side may be a seam between two parts, so a texel there takes the side of a
// neighbour that is outside. With no such neighbour it is deep inside.
uniform sampler2D walls;
uniform vec2 window;
uniform vec4 region;

out vec4 result;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(walls, here, 0);
    result = own;
    if (own.z > 0.0) return;
    result = vec4(0.0, 0.0, -2.0, own.w < 0.0 ? -FAR : FAR);
    for (int tap = 0; tap < 9; tap++) {
        ivec2 offset = ivec2(tap % 3 - 1, tap / 3 - 1);
        vec4 other = texelFetch(walls, clamp(here + offset, ivec2(0), ivec2(window) - 1), 0);
        float height = other.z - dot(other.xy, vec2(offset));
        vec2 there = gl_FragCoord.xy + vec2(offset);
        bool outside = other.z > 0.0 && there == clamp(there, region.xy, region.zw);
        if (outside && height < 1e-3 && height > result.z) result = vec4(other.xy, height, other.w);
    }
}
