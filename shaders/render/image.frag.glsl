// A lone `texture` takes llvmpipe's quick path for pictures. In Mesa 22.3 that path gets products wrong,
// so a tinted picture keeps off it with `textureLod`.
uniform sampler2D atlas;

in vec2 point;
in vec4 tint;
out vec4 result;

void main() {
#if TINTED
    result = textureLod(atlas, point, 0.0) * tint;
#else
    result = texture(atlas, point);
#endif
}
