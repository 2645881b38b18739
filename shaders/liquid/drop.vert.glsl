// What is too fine for the smoothed body: spray, thin jets, and the bubbles of foam. Each is stretched along
// its path, so that those that follow one another join.
#include "particle.glsl"

uniform sampler2D body;
uniform vec2 per_texel;
uniform float share;
uniform float fine;   // texels of the target to one of the window
uniform float rush;  // the speed, in cells a tick, at which a surface is torn white

in float vx;
in float vy;
flat out vec2 middle;
flat out vec4 axes;     // from texels to the unit disc
flat out vec4 amounts;  // of liquid and of foam, and where the bubble lies across it, and its width
flat out vec3 wall;

const float RADIUS = 1.0, STRETCH = 2.6, LONGEST = 4.6;

float density(float right, float up) {
    return textureLod(body, (middle + vec2(right, up)) * per_texel, 0.0).x;
}

// Three numbers from 0 to 1 that stay with a particle.
vec3 lots() {
    uint bits = uint(gl_VertexID) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    return vec3(uvec3(bits ^ bits >> 13) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
}

void main() {
    middle = particle_place();
    float haste = length(vec2(vx, vy)) / rush;
    float reach = max(2.4 - 3.0 * abs(vy) / rush, 1.2);  // one that rides on a surface is part of it
    float near = max(max(density(-1.2, 0.0), density(1.2, 0.0)), max(density(0.0, -reach), density(0.0, 1.2)));
    float alone = 1.0 - smoothstep(0.4, 0.75, max(near, density(0.0, 0.0)));
    float torn = smoothstep(0.4, 1.0, haste) * (1.0 - smoothstep(0.6, 0.95, near));
    vec3 lot = lots();
    float froth = smoothstep(0.0, 0.4, max(foam, 0.9 * torn) - 0.1 - mix(0.75, 1.3, alone) * lot.x);
    amounts = vec4(sqrt(share) * vec2(alone, froth), alone * (lot.y - 0.5), mix(0.6 + 0.6 * lot.z * lot.z, 0.6, alone));

    vec2 velocity = vec2(vx, vy) * to_window.x;
    float speed = length(velocity), long_radius = min(RADIUS + STRETCH * speed * mix(0.12, 1.0, alone), LONGEST);
    vec2 along = speed > 1e-6 ? velocity / speed : vec2(0.0, 1.0);
    axes = vec4(along / long_radius, vec2(-along.y, along.x) / RADIUS);

    vec4 nearest = wall_at(middle);
    wall = vec3(nearest.xy, nearest.z + abs(nearest.w) + 0.3);
    gl_PointSize = 2.4 * fine * long_radius;
    gl_Position = alone + froth > 0.0 && nearest.z > -0.3 ? in_clip(middle) : NOWHERE;
}
