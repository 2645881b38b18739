uniform sampler2D image;

in vec2 point;
in vec4 tint;
out vec4 result;

void main() {
    result = texture(image, point, -0.5) * tint;  // the bias also keeps it off llvmpipe's quick path
}
