uniform sampler2D atlas;

in vec2 point;
in vec4 tint;
out vec4 result;

void main() {
    result = textureLod(atlas, point, 0.0) * tint;
}
