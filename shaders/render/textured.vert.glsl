// A corner of a polygon or a line that has a texture.
uniform mat3 to_clip;
uniform mat3 to_texture;
uniform vec4 MODULATE;

in vec2 place;
in vec2 uv;
in vec4 color;
out vec2 point;
out vec4 tint;

void main() {
    point = (to_texture * vec3(uv, 1.0)).xy;
    tint = color * MODULATE;
    tint.rgb *= tint.a;
    gl_Position = vec4((to_clip * vec3(place, 1.0)).xy, 0.0, 1.0);
}
