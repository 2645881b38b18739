// The water's depth and the layers of ground, in section.
uniform sampler2D grain;
uniform vec3 shallow_color;
uniform vec3 deep_color;
uniform vec3 sand_color;
uniform vec4 MODULATE;

in vec4 section;
in vec3 light;
out vec4 result;

void main() {
    float sunk = section.z - section.y, buried = section.w - section.y, pixel = max(fwidth(buried), 1e-6);
    vec4 detail = textureLod(grain, section.xy * vec2(0.05, 0.16), 0.0);
    vec3 water = mix(shallow_color * vec3(0.55, 0.88, 0.92), deep_color, 1.0 - exp(-sunk * 1.1));
    water = mix(water, vec3(0.96, 0.98, 0.97), 0.8 - 0.8 * smoothstep(0.02, 0.035 + pixel, sunk));
    float layers = buried + (detail.w - 0.5) * 0.5;
    vec3 ground = mix(sand_color, sand_color * vec3(0.78, 0.64, 0.56), smoothstep(0.2, 0.24, layers));
    ground = mix(ground, sand_color * vec3(0.56, 0.46, 0.50), smoothstep(0.62, 0.68, layers));
    ground *= light * (0.88 + 0.24 * detail.w);
    vec3 color = mix(water, ground, smoothstep(-pixel, 0.0, buried));
    result = vec4(color * MODULATE.rgb, 1.0) * MODULATE.a;
}
