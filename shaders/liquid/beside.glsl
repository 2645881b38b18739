// Beside a wall the maps are read from a little way out, on the pixel's own side. So the liquid runs right up
// to the wall, and does not show beyond it.
uniform sampler2D walls;
uniform float pixel;  // in texels

// Returns where to read. `height` is how far out of the wall it is, and `across` whether its texel is
// on the other side.
vec2 beside_wall(vec2 place, out float height, out bool across) {
    vec4 wall = texelFetch(walls, ivec2(place), 0);
    float over_middle = wall.z + dot(wall.xy, fract(place) - 0.5) + abs(wall.w);
    height = abs(over_middle) - abs(wall.w);
    across = over_middle < 0.0;
    return place + sign(over_middle) * wall.xy * max(0.7 - height, 0.0) * step(-1.5 * pixel, height);
}
