// The rectangles of a large picture that are not clear. Those outside the region collapse onto its edge.
uniform vec4 box;     // centre and half size, in pixels
uniform vec2 turn;    // cosine and sine
uniform vec4 region;
uniform vec4 color;   // premultiplied

in vec2 uv;
out vec2 point;
out vec4 tint;

#include "pixels.glsl"

void main() {
    point = clamp(uv, region.xy, region.zw);
    tint = color;
    vec2 offset = ((point - region.xy) / max(region.zw - region.xy, 1e-9) * 2.0 - 1.0) * box.zw;
    gl_Position = pixels_to_clip(box.xy + mat2(turn, -turn.y, turn.x) * offset);
}
