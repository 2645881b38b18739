// A late-afternoon sky with a low sun. It covers most of the screen, so it is kept cheap.
uniform float horizon;
uniform vec2 sun;

vec4 fragment() {
    vec2 place = world_position();
    float height = clamp((place.y - horizon) / 19.5, 0.0, 1.0);
    vec3 color = mix(vec3(1.0, 0.80, 0.56), vec3(0.93, 0.76, 0.70), smoothstep(0.0, 0.3, height));
    color = mix(color, vec3(0.50, 0.66, 0.84), smoothstep(0.12, 0.68, height));
    color = mix(color, vec3(0.24, 0.42, 0.70), smoothstep(0.5, 1.1, height));
    vec2 away = place - sun;
    float squared = dot(away, away);
    color = mix(color, vec3(1.0, 0.90, 0.66), 0.85 / (1.0 + squared * 0.022));
    color = mix(color, vec3(1.0, 0.985, 0.90), smoothstep(3.1, 2.7, squared));
    return vec4(color, 1.0);
}
