// The rectangles of a large picture that are not clear. Those outside the region collapse onto its edge.
// The instance is an item, as in quad.vert.glsl.
in vec2 uv;
in vec4 box;
in vec4 form;
in vec4 extra;  // the region
in vec4 top_color;
out vec2 point;
out vec4 tint;

#include "pixels.glsl"

void main() {
    point = clamp(uv, extra.xy, extra.zw);
    tint = vec4(top_color.rgb * top_color.a, top_color.a * (1.0 - form.z));
    vec2 offset = ((point - extra.xy) / max(extra.zw - extra.xy, 1e-9) * 2.0 - 1.0) * box.zw;
    float c = cos(form.x), s = sin(form.x);
    gl_Position = pixels_to_clip(box.xy + mat2(c, s, -s, c) * offset);
}
