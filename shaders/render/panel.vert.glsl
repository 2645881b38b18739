// One rectangle of a node, for shaders that fill an area.
uniform mat3 to_clip;  // from the node's own metres
uniform vec4 area;     // lower left and upper right

in vec2 corner;
out vec2 UV;
out vec2 POSITION;

void main() {
    UV = corner * 0.5 + 0.5;
    POSITION = mix(area.xy, area.zw, UV);
    gl_Position = vec4((to_clip * vec3(POSITION, 1.0)).xy, 0.0, 1.0);
}
