flat in vec2 middle;
flat in vec4 own_sums;
flat in vec4 own_dye;
layout(location = 0) out vec4 sums;
layout(location = 1) out vec4 dye;

void main() {
    vec2 weight = max(1.0 - abs(gl_FragCoord.xy - middle), 0.0);
    sums = own_sums * weight.x * weight.y;
    dye = own_dye * weight.x * weight.y;
}
