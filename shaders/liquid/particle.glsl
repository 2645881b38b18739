// A particle, as the solver keeps it, and where it is drawn. Lengths here are in the window's texels.
uniform sampler2D walls;
uniform vec3 to_window;  // from cells: a scale, then an offset
uniform vec2 window;     // its size
uniform float blend;

in float x;
in float y;
in float from_x;
in float from_y;
in float foam;

const vec4 NOWHERE = vec4(-9.0, -9.0, 0.0, 1.0);

vec2 particle_place() { return mix(vec2(from_x, from_y), vec2(x, y), blend) * to_window.x + to_window.yz; }
vec4 in_clip(vec2 place) { return vec4(2.0 * place / window - 1.0, 0.0, 1.0); }
ivec2 texel_at(vec2 place) { return ivec2(clamp(place, vec2(0.0), window - 1.0)); }

// As wall.frag.glsl gives it, but with the height of this very point.
vec4 wall_at(vec2 place) {
    vec4 wall = texelFetch(walls, texel_at(place), 0);
    wall.z += dot(wall.xy, fract(place) - 0.5);
    return wall;
}
