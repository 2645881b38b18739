// Glints of lights on a fluid, whose painter passes it `Frame.glints()`. They are lit with the rest of the world.
uniform sampler2D bearings;
uniform vec2 per_pixel;
uniform vec4 axes;  // the node's, on the light map

struct Lamps {
    vec2 way;  // to them, in the node's axes. It is shorter as they are nearer overhead
    float strength;  // of their glints
    float brightness;
    vec3 color;  // of a glint. Under a warm light it is gold, or the night's blue would turn it pink
};

Lamps lamps() {
    vec4 sum = textureLod(bearings, gl_FragCoord.xy * per_pixel, 0.0);
    vec3 mean = vec3(dot(axes.xy, sum.xy), dot(axes.zw, sum.xy), sum.w) / max(sum.z, 1e-3);
    return Lamps(mean.xy, min(2.0 * sum.z, 1.0), min(sum.z * sum.z, 1.0), mix(vec3(1.0, 0.82, 0.25), vec3(1.0), mean.z));
}

float sway(float x) {
    float t = abs(fract(x) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// From the side: a path of broken streaks beneath each light, which the surface's slope shifts. In metres.
vec4 with_glimmer(vec4 color, vec2 place, float under, float slope, float time) {
    Lamps near = lamps();
    float path = max(1.0 - 1.25 * abs(near.way.x + 0.6 * slope), 0.0) * clamp(1.0 - under / 1.2, 0.0, 1.0);
    path *= clamp(2.5 * abs(near.way.y) - 0.4, 0.0, 1.0);  // not midway between two lights, whose ways cancel
    float row = place.y * 5.5 + 0.12 * sway(place.x * 0.4 + time * 0.3), shift = fract(floor(row) * 0.618);
    float dash = sway(place.x * 0.9 + 7.0 * shift + time * (shift - 0.5)) + sway(place.x * 0.37 - 3.0 * shift + time * 0.23);
    float streak = 0.2 * dash + 0.9 * path - 0.2 - 1.7 * abs(fract(row) - 0.5);
    float glint = 0.95 * clamp(5.0 * streak, 0.0, 1.0) * min(6.0 * path, 1.0) + 0.2 * path * path;
    return mix(color, vec4(near.color, 1.0), min(glint, 1.0) * near.strength);
}
