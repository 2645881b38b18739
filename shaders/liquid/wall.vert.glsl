// The box round a convex part of a solid.
uniform vec2 window;

in vec2 corner;
in vec4 box;
in vec2 span;
flat out ivec2 sides;

void main() {
    sides = ivec2(span);
    gl_Position = vec4(2.0 * mix(box.xy, box.zw, corner * 0.5 + 0.5) / window - 1.0, 0.0, 1.0);
}
