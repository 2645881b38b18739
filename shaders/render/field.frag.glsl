// An overlay's colours, one texel to a cell.
uniform sampler2D colors;

in vec2 UV;
out vec4 result;

void main() {
    result = textureLod(colors, UV, 0.0);
}
