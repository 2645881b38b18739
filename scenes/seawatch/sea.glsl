// The open sea under the chart. Its waves and foam are the solver's; only their fine grain is drawn.
#include "water/fields.glsl"

const vec3 DEEP = vec3(0.09, 0.42, 0.58), SQUALL = vec3(0.07, 0.2, 0.38), FOAM = vec3(0.96, 0.98, 0.97);

// A smooth wave from -1 to 1 with a period of 1, which is much cheaper than a sine on software GL.
vec2 swing(vec2 phase) {
    vec2 saw = fract(phase) * 2.0 - 1.0;
    return 4.0 * saw * (1.0 - abs(saw));
}

vec4 fragment() {
    vec2 here = water_position();
    WaterFlow flow = water_flow(here);
    float foam = water_foam(here);
    // The height and the current light a wave, as its slope would take two more fetches.
    float offshore = clamp(-flow.bed * 12.0 - 2.6, 0.0, 1.0);
    float light = clamp(flow.surface * 22.0 * offshore + dot(flow.velocity, vec2(2.0, 3.0)), -1.0, 1.0);

    vec2 warp = swing(here.yx * vec2(0.83, 1.9) + TIME * vec2(0.05, -0.07));
    vec2 grain = swing(here * vec2(1.37, 3.7) + warp * vec2(0.8, 0.24) + light * 0.2 + TIME * vec2(-0.1, 0.22));
    float crest = grain.x * 0.35 + grain.y * 0.65;

    // A storm's thin foam darkens the water, and a wake's thick foam pales it.
    vec3 color = mix(DEEP, SQUALL, min(min(foam * 1.5, 0.8), 5.0 - foam * 5.5)) + (light + crest * 0.07) * vec3(0.09, 0.16, 0.16);
    float white = min(foam * 1.5, 0.72) + max(foam - 0.7, 0.0) * 3.0 + light * 0.2 + crest * 0.8 - 0.96;
    // Whitecaps stay faint, under the chart's marks of roughness. Only a wake is white.
    return vec4(mix(color, FOAM, clamp(white * 5.0, 0.0, 0.3 + clamp(foam * 4.0 - 2.8, 0.0, 0.5))), 1.0);
}
