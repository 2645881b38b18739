// What is too fine for the smoothed body: spray, thin jets, and the bubbles of foam. Each is stretched along
// its path, so that those that follow one another join.
#include "particle.glsl"

uniform sampler2D body;
uniform float share;

in float vx;
in float vy;
flat out vec2 middle;
flat out vec4 axes;    // from texels to the unit disc
flat out vec3 amounts;  // of liquid and of foam, and the bubble's size
flat out vec3 wall;

const float RADIUS = 1.15, STRETCH = 2.4, LONGEST = 4.6;

void main() {
    middle = particle_place();
    vec2 around = textureLod(body, middle / vec2(textureSize(body, 0)), 0.0).xy;
    float lot = fract(float(gl_VertexID & 0xffff) * 0.618034);
    float alone = 1.0 - smoothstep(0.3, 0.62, around.x), froth = smoothstep(0.0, 0.5, foam - 0.12 - 0.6 * lot);
    amounts = vec3(alone, froth, 0.6 + 0.4 * fract(lot * 37.0)) * vec3(vec2(sqrt(share)), 1.0);

    vec2 velocity = vec2(vx, vy) * to_window.x;
    float speed = length(velocity), long_radius = min(RADIUS + STRETCH * speed * mix(0.3, 1.0, alone), LONGEST);
    vec2 along = speed > 1e-6 ? velocity / speed : vec2(0.0, 1.0);
    axes = vec4(along / long_radius, vec2(-along.y, along.x) / RADIUS);

    vec4 near = wall_at(middle);
    wall = vec3(near.xy, near.z + near.w + 0.3);
    gl_PointSize = 2.0 * FINE * long_radius;
    gl_Position = alone + froth > 0.0 && near.z > -0.3 ? in_clip(middle) : NOWHERE;
}
