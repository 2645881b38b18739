// One instance is one sprite, glyph or shape, already placed in pixels. The layout is in canvas.py.
uniform vec2 viewport;

in vec2 corner;   // -1 or 1 on each axis
in vec4 box;      // centre, half size (negative when mirrored)
in vec4 form;     // rotation, kind, and two numbers that depend on the kind
in vec4 extra;
in vec4 top_color;
in vec4 bottom_color;

out vec2 point;   // texture coordinates for images; pixels from the centre for shapes
out vec4 tint;
flat out vec4 shape;  // kind, corner radius, stroke width, edge softness
flat out vec4 bounds; // half size, and an arc's half angle

#include "kinds.glsl"

void main() {
    float kind = form.y;
    vec2 offset = corner * box.zw;
    vec2 centre = box.xy;
    shape = vec4(kind, form.zw, 1.0 + extra.x);
    bounds = vec4(abs(box.zw), extra.y, 0.0);
    if (kind <= GLYPH) {
        point = mix(extra.xy, extra.zw, corner * 0.5 + 0.5);
        // Glyphs are rendered at their size on screen, and only stay sharp on whole pixels.
        if (kind == GLYPH) centre = floor(centre - box.zw + 0.5) + box.zw;
    } else if (kind == TRIANGLE) {
        point = vec2(0.0);
        offset = box.zw * (corner.y > 0.0 ? form.zw : corner.x < 0.0 ? extra.xy : extra.zw);
    } else {
        point = corner * (abs(box.zw) + shape.w);
        offset = point * (step(0.0, box.zw) * 2.0 - 1.0);
    }
    float c = cos(form.x), s = sin(form.x);
    gl_Position = vec4((centre + mat2(c, s, -s, c) * offset) / viewport * 2.0 - 1.0, 0.0, 1.0);
    vec4 color = corner.y > 0.0 ? top_color : bottom_color;
    // Colours are premultiplied, so an image with no alpha left adds its light.
    tint = vec4(color.rgb * color.a, kind == IMAGE ? color.a * (1.0 - form.z) : color.a);
}
