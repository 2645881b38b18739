// Ripples, foam and glints, carried by the flow. Two copies of the detail take turns, so it never smears.
uniform sampler2D grain;
uniform float TIME;
uniform vec4 MODULATE;

in vec4 drift;
in vec4 sea;
in vec4 land;
in vec4 shine;
out vec4 result;

const float PERIOD = 0.9;  // s

void main() {
    float phase = fract(TIME / PERIOD), weight = abs(phase * 2.0 - 1.0);
    // On land the first copy stands still, and is used alone.
    float wet = smoothstep(0.004, 0.016, sea.a);
    vec2 travel = drift.zw * (PERIOD * step(0.004, sea.a));
    vec4 first = textureLod(grain, drift.xy - travel * (phase - 0.5), 0.0);
    vec4 second = textureLod(grain, drift.xy + 0.43 - travel * (fract(phase + 0.5) - 0.5), 0.0);
    // Blending flattens noise, so the contrast is put back.
    const vec4 MEAN = vec4(0.5, 0.5, 0.4, 0.5);
    vec4 detail = MEAN + (mix(first, second, weight) - MEAN) * inversesqrt(1.0 - 2.0 * weight * (1.0 - weight));

    vec2 ripple = (detail.xy - 0.5) * 0.8;
    vec3 water = sea.rgb + (ripple.y - 0.5 * ripple.x) * shine.z * vec3(0.8, 1.0, 1.0);
    water += (1.0 - smoothstep(0.04, 0.2, detail.z)) * 0.07 * shine.w;
    vec2 miss = ripple - shine.xy;
    float glint = (1.0 - smoothstep(0.0, 0.003, dot(miss, miss))) * (1.0 - smoothstep(0.2, 0.34, detail.z));
    water += glint * vec3(0.9, 0.75, 0.5);

    float froth = max(land.a * (0.6 + detail.w), 0.6 - 0.6 * smoothstep(0.015, 0.07, sea.a));
    float foam = smoothstep(-0.07, 0.07, froth * 0.8 - 0.04 - detail.z) * min(0.35 + froth * 0.8, 1.0);
    vec3 white = mix(vec3(0.62, 0.76, 0.88), vec3(0.96, 0.98, 0.97), min(shine.w + 0.15 - detail.z * 0.5, 1.0));
    vec3 color = mix(land.rgb * (0.72 + 0.5 * first.w + 0.1 * smoothstep(0.1, 0.3, first.z)), mix(water, white, foam), wet);
    result = vec4(color * MODULATE.rgb, 1.0) * MODULATE.a;
}
