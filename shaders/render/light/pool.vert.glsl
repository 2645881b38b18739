// One instance is one light, over the part of the light map that it reaches. Lengths are in texels.
uniform vec2 map_size;

in vec2 corner;
in vec4 box;      // left, bottom, right and top
in vec4 source;   // where it is; and the step from the map to its tile of shadows
in vec4 inverse_axes;  // from texels to the pool, which runs from -1 to 1
in vec4 middle;   // of the pool; the light's height; 1 if it has shadows
in vec4 region;   // of the atlas, or zeros
in vec3 color;
in vec3 shadow_color;
out vec4 place;  // in the pool, and from here to the light
flat out vec4 own_tile;
flat out vec4 own_region;
flat out vec3 lit;
flat out vec3 shaded;
flat out float blueness;

void main() {
    vec2 at = mix(box.xy, box.zw, corner * 0.5 + 0.5);
    place = vec4(mat2(inverse_axes.xy, inverse_axes.zw) * (at - middle.xy), source.xy - at);
    own_tile = vec4(source.zw, middle.zw);
    own_region = region;
    lit = color;
    shaded = shadow_color;
    blueness = clamp(color.b / max(color.r, 1e-3), 0.0, 1.0);
    gl_Position = vec4(at / map_size * 2.0 - 1.0, 0.0, 1.0);
}
