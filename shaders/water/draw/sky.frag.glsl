// The sky that a side view has until its author draws another.
in vec2 UV;
out vec4 result;

void main() {
    vec3 low = mix(vec3(1.0, 0.87, 0.68), vec3(0.66, 0.80, 0.90), smoothstep(0.15, 0.65, UV.y));
    result = vec4(mix(low, vec3(0.33, 0.53, 0.79), smoothstep(0.45, 1.1, UV.y)), 1.0);
}
