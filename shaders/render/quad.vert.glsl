// One instance is one sprite, glyph or shape, already placed in pixels. The layout is in item.py.
in vec2 corner;   // -1 or 1 on each axis
in vec4 box;      // centre, half size (negative when mirrored)
in vec4 form;     // rotation, kind, and two numbers that depend on the kind
in vec4 extra;
in vec4 top_color;
in vec4 bottom_color;

out vec2 point;   // texture coordinates for images; pixels from the centre for shapes
out vec4 tint;
flat out vec4 shape;  // kind, corner radius, half the stroke's width, the edge's sharpness
flat out vec4 bounds; // half size without the corners; the middle of an arc's end, or 0

#include "kinds.glsl"
#include "pixels.glsl"

void main() {
    float kind = form.y;
    vec2 offset = corner * box.zw;
    vec2 centre = box.xy;
    vec2 half_size = abs(box.zw);
    float softness = 1.0 + extra.x, radius = min(form.z, min(half_size.x, half_size.y));
    shape = vec4(kind, radius, form.w * 0.5, 1.0 / (1.4 * softness));
    float reach = kind == ARC ? max(half_size.x - shape.z, 1e-3) : 0.0;
    bounds = vec4(half_size - radius, vec2(cos(extra.y), sin(extra.y)) * reach);
    if (kind <= GLYPH) {
        point = mix(extra.xy, extra.zw, corner * 0.5 + 0.5);
        // Glyphs are rendered at their size on screen, and only stay sharp on whole pixels.
        if (kind == GLYPH) centre = floor(centre - box.zw + 0.5) + box.zw;
    } else if (kind == TRIANGLE) {
        point = vec2(0.0);
        shape.yzw = vec3(1.0, 0.0, 1.0);  // so that every pixel is well inside
        bounds = vec4(0.0);
        offset = box.zw * (corner.y > 0.0 ? form.zw : corner.x < 0.0 ? extra.xy : extra.zw);
    } else {
        point = corner * (half_size + softness);
        offset = point * (step(0.0, box.zw) * 2.0 - 1.0);
    }
    float c = cos(form.x), s = sin(form.x);
    gl_Position = pixels_to_clip(centre + mat2(c, s, -s, c) * offset);
    vec4 color = corner.y > 0.0 ? top_color : bottom_color;
    // Colours are premultiplied, so an image with no alpha left adds its light.
    tint = vec4(color.rgb * color.a, kind == IMAGE ? color.a * (1.0 - form.z) : color.a);
}
