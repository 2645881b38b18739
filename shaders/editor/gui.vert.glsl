// Dear ImGui's triangles. A surface's top row comes first, as ImGui's does.
uniform vec2 size;
in vec2 position;
in vec2 uv;
in vec4 color;
out vec2 place;
out vec4 tint;

void main() {
    place = uv;
    tint = color;
    gl_Position = vec4(position / size * 2.0 - 1.0, 0.0, 1.0);
}
