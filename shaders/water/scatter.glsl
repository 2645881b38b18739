// Replaces chosen cells of a layer, by drawing a point on each.
#ifdef VERTEX
in vec2 place;  // the cell's centre in clip space
in vec4 value;
flat out vec4 carried;

void main() {
    carried = value;
    gl_PointSize = 1.0;
    gl_Position = vec4(place, 0.0, 1.0);
}
#else
flat in vec4 carried;
out vec4 stored;

void main() {
    stored = carried;
}
#endif
