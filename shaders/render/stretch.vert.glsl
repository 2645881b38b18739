// Part of one surface, over the same part of another.
uniform vec4 area;

in vec2 corner;
out vec2 point;
out vec4 tint;

void main() {
    point = mix(area.xy, area.zw, corner * 0.5 + 0.5);
    tint = vec4(1.0);
    gl_Position = vec4(point * 2.0 - 1.0, 0.0, 1.0);
}
