uniform sampler2D image;
uniform float least_alpha;  // 1 for a frame of the engine's, whose alpha means nothing
in vec2 place;
in vec4 tint;
out vec4 result;

void main() {
    vec4 texel = texture(image, place);
    result = tint * vec4(texel.rgb, max(texel.a, least_alpha));
}
