// What is added to the body in and round a solid.
uniform sampler2D walls;
uniform sampler2D sums;
uniform vec2 window;
uniform vec2 per_texel;

out vec4 result;  // a density, and last whether the liquid passes in front

// The density beyond the rigid bodies on one side, or 2 if they lean on a wall or go on too far.
float beyond(int way) {
    ivec2 there = ivec2(gl_FragCoord.xy);
    for (int steps = 0; steps < 40; steps++) {
        vec4 wall = texelFetch(walls, there, 0);
        if (wall.z > 0.3) break;
        if (wall.w > 0.0) return 2.0;
        there.x = clamp(there.x + way * (wall.x * float(way) > 0.3 ? 1 : 3), 0, int(window.x) - 1);
    }
    vec4 liquid = texelFetch(sums, there, 0);
    return liquid.z > 0.3 ? min(liquid.x, 1.0) : 2.0;
}

void main() {
    vec4 wall = texelFetch(walls, ivec2(gl_FragCoord.xy), 0);
    result = vec4(0.0);
    // The grid makes steps of a slope, and a quick film skims over them. It is drawn right down to it.
    if (wall.z > -1.0 && wall.z < 2.0 && wall.y > -0.1) {
        vec4 film = textureLod(sums, (gl_FragCoord.xy + (2.2 - wall.z) * wall.xy) * per_texel, 0.0);
        result.x = min(film.x * (1.0 + 0.25 * film.w * wall.y), 1.0) * step(0.6, film.z) * min(film.w, 1.0);
    }
    // A rigid body is tinted wherever there is liquid on both sides of it.
    if (wall.w < 0.0 && wall.z < 1.5) {
        float cover = min(beyond(-1), beyond(1));
        result.w = cover > 1.5 ? 0.0 : cover;
    }
}
