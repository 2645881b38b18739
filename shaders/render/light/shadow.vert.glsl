// One instance is one edge's shadow from one light, in that light's tile of the sheet. Lengths are in texels.
uniform vec2 sheet_size;

in vec4 edge;    // its ends, from the light, with the inside on the left
in vec4 source;  // where the light is on the sheet, its own radius, and its reach
in vec4 tile;    // left, bottom, right and top
flat out vec4 ends;
flat out vec4 light;  // where it is, its radius, and 1 if the edge faces it
flat out vec3 line;   // the edge's, with the shadow on its positive side

// The way that the penumbra's outer side runs from an end, but never in front of the edge.
vec2 past(vec2 end, float turn, vec2 behind) {
    vec2 way = end + vec2(-end.y, end.x) * turn * 1.5 * (source.z + 1.0) / max(length(end), 1e-3);
    return normalize(way + behind * (max(-dot(way, behind), 0.0) + 1e-3));
}

void main() {
    // A light that is right on a wall counts as outside it.
    bool faces = edge.x * edge.w - edge.y * edge.z < 0.05 * distance(edge.xy, edge.zw);
    ends = faces ? edge.zwxy : edge;  // counter-clockwise round the light
    vec2 along = normalize(ends.zw - ends.xy), behind = vec2(along.y, -along.x);
    light = vec4(source.xyz, float(faces));
    line = vec3(behind, -dot(behind, ends.xy));

    vec2 first = past(ends.xy, -1.0, behind), last = past(ends.zw, 1.0, behind);
    vec2 from = ends.xy - along, to = ends.zw + along;
    float far = 3.0 * source.w;
    vec2 middle = 0.5 * (from + to) + far * normalize(first + last + 1e-3 * behind);
    // It starts a texel early, so that the edge can be smoothed.
    vec2 strip[7] = vec2[](from - behind, to - behind, from, to, from + far * first, to + far * last, middle);
    vec2 place = source.xy + strip[gl_VertexID];
    gl_ClipDistance[0] = place.x - tile.x;
    gl_ClipDistance[1] = place.y - tile.y;
    gl_ClipDistance[2] = tile.z - place.x;
    gl_ClipDistance[3] = tile.w - place.y;
    gl_Position = vec4(place / sheet_size * 2.0 - 1.0, 0.0, 1.0);
}
