// How hard the water in a cell is stirred. Include it after the flow is declared.

// Three speeds over a long wave's, squared: of its surface upwards, of an eddy as wide as it is deep, and of its flow.
vec3 stirring(ivec2 cell, float depth) {
    vec4 c = LOAD(flow, cell), w = LOAD(flow, cell - X);
    EXACT float spread = c.y - w.y, across = c.y + w.y, spin = 0.0;
    EXACT float pace = across * across;
#ifdef PLANE
    vec4 s = LOAD(flow, cell - Y), sw = LOAD(flow, cell - X - Y);
    EXACT float along = c.z + s.z;
    EXACT float east = LOAD(flow, cell + X).z + LOAD(flow, cell + X - Y).z, west = w.z + sw.z;
    EXACT float north = LOAD(flow, cell + Y).y + LOAD(flow, cell - X + Y).y, south = s.y + sw.y;
    spread = spread + (c.z - s.z);
    pace = pace + along * along;
    spin = 0.25 * ((east - west) - (north - south));
#endif
    EXACT float scale = per_dx * per_dx * depth * PER_GRAVITY;
    EXACT float froude = 0.25 * pace * reciprocal(max(depth, FILM)) * PER_GRAVITY;
    EXACT vec3 found = vec3(spread * spread * scale, spin * spin * scale, froude);
    return found;
}
