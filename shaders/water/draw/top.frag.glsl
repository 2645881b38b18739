// Water seen from above. The waves are the solver's; the fine shimmer on them is only a drifting texture.
uniform sampler2D ground_map;
uniform sampler2D shape_map;
uniform sampler2D cover_map;
uniform sampler2D detail_map;  // tiling: slope of a fine ripple, lace of foam, grain
uniform vec2 per_size;
uniform float TIME;
uniform vec4 MODULATE;

#if GLINTS
#include "render/light/glint.glsl"
#endif

in vec2 UV;
in vec2 POSITION;
out vec4 result;

const vec2 SUN = vec2(0.62, 0.78);
const vec3 FOAM = vec3(0.96, 0.99, 0.97);

float ramp(float from, float to, float value) {
    return clamp((value - from) / (to - from), 0.0, 1.0);
}

void main() {
    vec4 shape = textureLod(shape_map, UV, 0.0);
    vec2 slope = shape.xy * 2.0 - 1.0;
    float depth = shape.z * 2.0 - 1.0;  // squeezed: 0.5 is 0.25 m
    float wet = ramp(-0.03, 0.03, depth);
#if COVER
    vec4 cover = textureLod(cover_map, UV, 0.0);
    float fluid = wet * (1.0 - ramp(0.3, 0.5, cover.x));
#else
    float fluid = wet;
#endif
    // The texture lies still on land and ice, and two copies drift across each other on water.
    vec2 drift = step(0.5, fluid) * fract(TIME * vec2(0.011, 0.007));
    vec4 detail = textureLod(detail_map, POSITION * 0.07 + drift + slope * 0.006, 0.0);
    vec2 ripple = (detail.xy + textureLod(detail_map, POSITION * 0.05 - drift, 0.0).yx - 1.0) * fluid;

    vec2 bend = (slope * 0.33 + ripple * 0.22) * max(depth, 0.0) * fluid;
    vec4 ground = textureLod(ground_map, UV + bend * per_size, 0.0);
    vec3 color = ground.rgb * (1.0 + (detail.w - 0.5) * 0.16 * (1.0 - fluid * depth));

    float facing = -dot(slope + ripple * 0.14, SUN) * fluid;
    float crest = (ground.a - 0.5) * fluid;
    color += facing * vec3(0.17, 0.26, 0.25) + crest * vec3(0.14, 0.34, 0.3);
    color += ramp(0.1, 0.4, crest + 0.25 * facing) * vec3(0.2, 0.12, 0.09);
    float net = ramp(0.07, 0.0, abs(ripple.x + ripple.y));
    color += net * fluid * 0.075 * ramp(0.2, 0.5, depth) * ramp(0.93, 0.7, depth);
    float glint = ramp(0.33, 0.42, -dot(slope * 0.36 + ripple * 0.75, SUN)) * ramp(0.24, 0.1, detail.z);
    color = mix(color, vec3(1.0, 0.98, 0.88), glint * fluid * 0.85);
#if GLINTS
    // A facet glints if it is tilted halfway between a lamp and the eye. The rest scatters little of that light.
    Lamps near = lamps();
    vec2 fine = textureLod(detail_map, POSITION * vec2(0.17, 0.33) + 3.0 * drift.yx + ripple * 0.03, 0.0).xy - 0.5;
    vec2 miss = slope * 0.4 + ripple * 0.45 + fine * 1.15 + near.way * 0.5;
    float sheen = ramp(0.3, 0.0, dot(miss, miss)), glare = near.strength * fluid;
    color *= 1.0 - 0.35 * near.brightness * fluid * ramp(0.0, 0.7, depth);
    color = mix(color, near.color, glare * (0.75 * ramp(0.93, 0.985, sheen) + 0.25 * sheen * sheen * sheen));
#endif

    float shore = ramp(0.24, 0.02, depth);
    float foam = ramp(0.0, 0.22, max(shape.w * (1.25 - 0.55 * shape.w), shore * 0.8) - detail.z - 0.06);
    color = mix(color, FOAM, (foam * 0.8 + shape.w * 0.18) * fluid);
#if COVER
    float ice = ramp(0.4, 0.48, cover.x + (detail.w - 0.5) * 0.3);
    vec3 floe = mix(vec3(0.56, 0.79, 0.93), FOAM, max(0.3 + 2.2 * (detail.x - 0.5), max(ramp(0.05, 0.0, abs(detail.y - 0.5)), ramp(0.9, 0.5, cover.x))));
    color = mix(color, mix(color, floe, 0.88) - dot(slope, SUN) * 0.08, ice);
    vec3 rock = vec3(0.52, 0.49, 0.53) * (0.6 + 0.4 * cover.y + 0.25 * detail.z);
    color = mix(color, rock, ramp(0.4, 0.55, cover.y));
#endif
    result = vec4(color, 1.0) * MODULATE * vec4(MODULATE.aaa, 1.0);
}
