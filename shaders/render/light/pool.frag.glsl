// Adds one light to the map of brightness, and to that of where the light comes from.
uniform sampler2D atlas;
uniform sampler2D shadows;

in vec4 place;
flat in vec4 own_tile;
flat in vec4 own_region;
flat in vec3 lit;
flat in vec3 shaded;
flat in float blueness;
layout(location = 0) out vec4 brightness;
layout(location = 1) out vec4 bearing;

void main() {
    float square = min(dot(place.xy, place.xy), 1.0), fade = 1.0 - square;
    vec3 pool = vec3(1.1 * fade * fade / (1.0 + 4.0 * square));
#if TEXTURED
    vec3 image = textureLod(atlas, mix(own_region.xy, own_region.zw, place.xy * 0.5 + 0.5), 0.0).rgb;
    if (own_region.z > 0.0) pool = image * step(max(abs(place.x), abs(place.y)), 1.0);
#endif
    vec2 hidden = texelFetch(shadows, ivec2(gl_FragCoord.xy + own_tile.xy) * int(own_tile.w), 0).xy;
    float shadow = min(1.03 * max(hidden.x, hidden.y), 1.0) * own_tile.w;  // each edge's share was rounded
    brightness = vec4(pool * mix(lit, shaded, shadow), 0.0);
    // A glint is an image of the lamp itself, so it fades more slowly than the pool does.
    float glare = sqrt(max(dot(pool * lit, vec3(0.3, 0.5, 0.2)), 0.0)) * (1.0 - shadow);
    vec2 way = place.zw * inversesqrt(dot(place.zw, place.zw) + own_tile.z * own_tile.z);
    bearing = glare * vec4(way, 1.0, blueness);
}
