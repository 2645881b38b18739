// Works along the rows. It irons out the ripples that uneven particles leave in a surface, and finds where
// the liquid passes in front of a rigid body: wherever it is on both sides.
uniform sampler2D walls;
uniform sampler2D sums;
uniform sampler2D dyes;
uniform vec2 window;

layout(location = 0) out vec4 result;  // density, foam, room, and that cover
layout(location = 1) out vec4 dye;

ivec2 here;

ivec2 along(int offset) { return ivec2(clamp(here.x + offset, 0, int(window.x) - 1), here.y); }

// The density beyond the solids on one side, or 2 if they go on too far.
float beyond(int way) {
    for (int offset = 0; offset < 64;) {
        float height = texelFetch(walls, along(way * offset), 0).z;
        if (height > 0.3) {
            vec4 liquid = texelFetch(sums, along(way * offset), 0);
            return liquid.z > 0.3 ? min(liquid.x, 1.0) : 2.0;
        }
        offset += 1 + int(max(-height, 0.0));
    }
    return 2.0;
}

void main() {
    here = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(sums, here, 0), wall = texelFetch(walls, here, 0);
    result = vec4(own.xyz, 0.0);
    vec2 per_texel = 1.0 / vec2(textureSize(sums, 0));
    dye = vec4(0.0);
#if DYED
    float amount = 1e-4, reach = clamp(wall.z - 1.0, 0.0, 1.5);
    for (int tap = 0; tap < 4; tap++) {
        vec2 there = (gl_FragCoord.xy + reach * vec2(tap % 2 * 2 - 1, tap / 2 * 2 - 1)) * per_texel;
        dye += textureLod(dyes, there, 0.0);
        amount += textureLod(sums, there, 0.0).x;
    }
    dye /= amount;
#endif
    if (own.x > 0.02 && own.x < 0.92) {
        float calm = 1.0 - 0.5 * own.w, narrow = mix(0.03, 0.008, calm), picky = mix(7.0, 3.5, calm);
        vec2 total = vec2(own.x, 1.0);
        for (int tap = 2; tap <= 12; tap += 2) {
            vec4 left = texelFetch(sums, along(-tap), 0), right = texelFetch(sums, along(tap), 0);
            vec2 density = min(vec2(left.x, right.x), 1.0), gap = density - own.x;
            vec2 weight = exp(-narrow * float(tap * tap) - picky * gap * gap) * vec2(left.z, right.z);
            total += vec2(dot(weight, density), weight.x + weight.y);
        }
        // A thin jet is not smeared.
        result.x = mix(own.x, total.x / total.y, smoothstep(1.5, 3.0, total.y) * step(own.x, 1.0));
    }
    // The grid makes steps of a slope, and a quick film skims over them. It is drawn right down to it.
    if (wall.z > -1.0 && wall.z < 2.0 && wall.y > -0.1) {
        vec4 film = textureLod(sums, (gl_FragCoord.xy + (2.2 - wall.z) * wall.xy) * per_texel, 0.0);
        result.x = max(result.x, film.x * (1.0 + 0.25 * film.w * wall.y) * step(0.6, film.z));
    }
    if (wall.w < 0.0 && wall.z < 1.5) {
        float cover = min(beyond(-1), beyond(1));
        result.w = cover > 1.5 ? 0.0 : cover;
    }
}
