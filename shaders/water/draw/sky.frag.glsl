// The sky that a side view has until its author draws another.
in vec2 UV;
out vec4 result;

void main() {
    float height = 1.0 - UV.y;  // a surface's top row comes first
    vec3 low = mix(vec3(1.0, 0.87, 0.68), vec3(0.66, 0.80, 0.90), smoothstep(0.15, 0.65, height));
    result = vec4(mix(low, vec3(0.33, 0.53, 0.79), smoothstep(0.45, 1.1, height)), 1.0);
}
