// The liquid, in the bands and colours of water/draw/side.frag.glsl. Its outline is where the density is a half.
#include "beside.glsl"

uniform sampler2D body;
uniform sampler2D dyes;
uniform sampler2D drops;
uniform sampler2D depths;
uniform sampler2D sheet;  // an overlay's colours
uniform vec4 sheet_area;
uniform vec3 to_node;
uniform vec3 to_art;  // from texels to the metres in which the patterns are drawn
uniform vec2 per_texel;
uniform vec2 upwards;  // on the screen
uniform vec3 shallow_color;
uniform vec3 deep_color;
uniform vec4 MODULATE;
#if GLINTS
uniform float TIME;
#include "render/light/glint.glsl"
#endif

in vec2 place;
out vec4 result;

const vec3 FOAM = vec3(0.96, 0.99, 0.97);
const float OVER_A_BODY = 0.42;  // its opacity

float edge(float distance, float width) {
    return clamp(distance / width + 0.5, 0.0, 1.0);
}

void main() {
    vec2 at = place;
#if !PLAIN
    float height;
    bool across;
    at = beside_wall(place, height, across);
    float free = edge(height + 0.5 * pixel, pixel);
    if (across) free *= step(0.0, texelFetch(walls, ivec2(at), 0).z);  // what that wall rests on
#endif
    vec3 deep = textureLod(depths, (place + vec2(0.0, 0.5 * BLOCK)) * per_texel, 0.0).xyz;
    float sunk = deep.x;
    vec3 bands = clamp((sunk - vec3(0.083, 0.23, 0.45)) / max(0.25 * pixel * to_art.x, 0.008) + 0.5, 0.0, 1.0);
    float deepness = dot(bands, vec3(0.13, 0.14, 0.14)) + 0.59 * sunk;
    vec4 color = vec4(mix(shallow_color, deep_color, deepness), mix(0.85, 0.62, sunk));
    vec3 white = FOAM;
#if DYED
    vec4 dye = textureLod(dyes, at * per_texel, 0.0);
    float stain = dye.a * (2.0 - dye.a);  // so that it still shows when it is thinned
    color = mix(color, vec4(dye.rgb / max(dye.a, 1e-3) * (1.0 - 0.25 * deepness), 0.92), 0.95 * stain);
    white = mix(white, color.rgb, 0.3 * stain);
#endif
    vec3 clear = color.rgb;
    color.rgb += vec3(0.16, 0.24, 0.2) * max(deep.z - 0.5, 0.0) * bands.x * (1.0 - sunk);
#if GLINTS
    color = with_glimmer(color, place * to_art.x + to_art.yz, 4.0 * sunk, 0.0, TIME);
#endif
#if OVERLAID
    vec2 cell = 1.0 / vec2(textureSize(sheet, 0));
    vec2 uv = (at * to_node.x + to_node.yz - sheet_area.xy) / (sheet_area.zw - sheet_area.xy);
    vec4 shown = textureLod(sheet, uv, 0.0);
    for (int tap = 0; tap < 4; tap++) {  // a stretched drop reaches into empty cells
        shown += 0.01 * textureLod(sheet, uv + cell * vec2(tap % 2 * 2 - 1, tap / 2 * 2 - 1), 0.0);
    }
    color = mix(color, vec4(shown.rgb / max(shown.a, 1e-4), 1.0), step(1e-4, shown.a));
#endif

#if !PLAIN
    vec4 liquid = textureLod(body, at * per_texel, 0.0);
    vec3 fine = textureLod(drops, at * per_texel, 0.0).xyz;
    float density = liquid.x + fine.x;
    vec2 gradient = vec2(dFdx(density), dFdy(density));
    float slope = clamp(length(gradient), 0.12 * pixel, 1.5 * pixel), inside = (density - 0.5) / slope;  // in pixels
    float lit = smoothstep(-0.6, 0.7, -dot(gradient, upwards) / slope);
    vec4 cover = vec4(clear, OVER_A_BODY * edge(liquid.w - 0.5, 0.3 * pixel + 0.05));

#if !OVERLAID
    color.a = mix(color.a, OVER_A_BODY, min(fine.z, 1.0));
    color = mix(color, vec4(mix(color.rgb, white, 0.6), 0.95), smoothstep(0.0, 1.3, liquid.y));
    float froth = edge(fine.y - 0.4, max(fwidth(fine.y), 0.02)) * mix(0.95, 0.45, min(4.8 * sunk, 1.0));
    float width = clamp((mix(0.06, 0.16, lit) + 0.08 * liquid.y) * pixel / slope, mix(0.12, 0.36, lit), 0.9);  // texels
    float rim = edge(max(width / pixel, 0.8) - inside, 1.0) * mix(0.6, 1.0, lit);
    color = mix(color, vec4(white, 1.0), max(rim, froth));
#endif

    vec4 haze = vec4(mix(clear, FOAM, 0.45), 0.9 * smoothstep(0.65, 0.9, deep.y));
    float wet = edge(inside, 1.0);
    color = mix(vec4(haze.rgb * haze.a, haze.a), vec4(color.rgb * color.a, color.a), wet);
    result = mix(vec4(cover.rgb * cover.a, cover.a), color, free);
#else
    result = vec4(color.rgb * color.a, color.a);
#endif
    result *= vec4(MODULATE.rgb * MODULATE.a, MODULATE.a);
}
