// Water seen from the side: bands that deepen in colour and follow the waves less the lower they lie.
#include "noise.glsl"
#if GLINTS
#include "render/light/glint.glsl"
#endif

uniform float rest_level;
uniform float least_opacity;
uniform float PIXEL;
uniform float TIME;
uniform vec4 MODULATE;

in vec3 shallow_color;
in vec3 deep_color;
in vec2 place;
in vec4 column;
in vec4 extras;
in vec4 dye;
out vec4 result;

const vec3 FOAM = vec3(0.96, 0.99, 0.97);

float edge(float distance, float width) {
    return clamp(distance / width + 0.5, 0.0, 1.0);
}

// A smooth zigzag from -1 to 1, cheaper than a sine.
float wave(float x) {
    float t = abs(fract(x) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

void main() {
    float surface = column.x, bed = column.y, slope = column.w, ice = extras.x;
    float pixel = PIXEL * (1.0 + 0.5 * abs(slope));
    float under = surface - place.y;
    float swell = extras.w - rest_level, below_rest = rest_level - place.y;

    float first = edge(under - 0.42 + 0.25 * (surface - extras.w) + 0.05 * wave(place.x * 0.21 + TIME * 0.11), pixel);
    float second = edge(below_rest + 0.62 * swell - 1.35 + 0.09 * wave(place.x * 0.13 - TIME * 0.07), pixel);
    float third = edge(below_rest + 0.3 * swell - 2.7 + 0.14 * wave(place.x * 0.085 + TIME * 0.04), pixel);
    float deepness = first * (0.2 + 0.14 * second + 0.14 * third) + 0.52 * clamp(under / 6.0, 0.0, 1.0);
    vec4 color = vec4(mix(shallow_color, deep_color, deepness), mix(0.86, 0.56, clamp(under / 4.5, 0.0, 1.0)));

    color.a = max(color.a, least_opacity);

    // Shafts of light, which the slope above bends.
    float slant = place.x + 0.35 * under + 0.5 * swell;
    float shafts = max(wave(slant * 0.23 + TIME * 0.03) + wave(slant * 0.37 - TIME * 0.05), 0.0);
    color.rgb += vec3(0.05, 0.075, 0.06) * shafts * first * clamp(1.0 - under / 6.0, 0.0, 1.0);
    color.rgb += clamp(-slope, -0.4, 0.6) * 0.16 * (1.0 - first);
    color.rgb = mix(color.rgb, dye.rgb, 0.8 * dye.a);

    // Foam rides on the surface, and trails bubbles beneath it.
    float foam = FROTH == 1 ? clamp(column.z + 0.45 * max(abs(slope) - 0.2, 0.0), 0.0, 1.0) * (1.0 - ice) : 0.0;
    float grain = FROTH == 1 ? noise(vec2(place.x * 4.5, under * 5.5 + TIME * 1.1)) : 0.0;
    float crest = edge(0.07 + foam * (0.1 + 0.35 * grain) - under, pixel);
    float bubbles = edge(grain * foam * (1.6 - under) - 0.5, 0.08) * 0.6;
    color = mix(color, vec4(FOAM, 1.0), max(crest, bubbles) * FROTH);
#if GLINTS
    color = with_glimmer(color, vec2(place.x, under - 0.5 * surface), under, slope, TIME);
#endif
#if ICE
    // A faceted berg under a crust of snow. It narrows towards the bed, where it ends in teeth.
    vec2 lattice = vec2(place.x * 1.15 + under * 0.33, under * 0.66) + 0.3 * abs(fract(place.yx * 0.57) - 0.5);
    vec2 within = fract(lattice);
    float facet = hash(floor(lattice) + 7.3 * step(within.x, within.y));
    float crack = min(min(within.x, within.y), abs(within.x - within.y));
    float keel = (surface - bed) * (0.42 + 0.58 * extras.y) + 0.8 * abs(fract(place.x * 1.15) - 0.5) - 0.4;
    float sunk = clamp(under / max(keel, 0.1) * 0.8 + (facet - 0.5) * 0.4, 0.0, 1.0);
    vec3 berg = mix(vec3(0.78, 0.95, 1.0), vec3(0.25, 0.58, 0.86), sunk);
    berg = mix(berg, FOAM, max(0.55 * edge(0.02 - crack, pixel) * step(facet, 0.6), 0.5 * edge(under - keel + 0.07, pixel)));
    berg = mix(berg, vec3(0.97, 0.99, 1.0), edge(0.28 + 0.09 * wave(place.x * 1.3) - under, pixel));
    color = mix(color, vec4(berg, 0.95 - 0.15 * sunk), edge(ice - 0.5, 0.2) * edge(keel - under, pixel));
#endif
    color.a *= edge(under + foam * grain * 0.16, pixel) * edge(surface - bed - 0.01, 0.01);

#if SHOW_BED
    float buried = bed - place.y;
    float strata = wave(buried * 0.9 + 0.2 * wave(place.x * 0.17));
    vec3 ground = mix(vec3(0.93, 0.83, 0.63), vec3(0.50, 0.40, 0.40), clamp(buried * 0.22 + 0.05 * strata, 0.0, 1.0));
    ground = mix(ground, deep_color, clamp((surface - bed) * 0.09, 0.0, 0.45)) + 0.05 * (hash(floor(place * 14.0)) - 0.5);
    color = mix(color, vec4(ground, 1.0), edge(buried, pixel));
#endif
    color *= MODULATE;
    result = vec4(color.rgb * color.a, color.a);
}
