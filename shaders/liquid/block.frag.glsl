// Sums up a block of texels: how much of its room is wet, how much is room, whether it is free of walls, and
// what there is to draw: 0 for nothing, 1 for plain liquid, 2 for more.
uniform sampler2D walls;
uniform sampler2D body;
uniform sampler2D drops;
uniform vec2 per_texel;

out vec4 result;

void main() {
    vec2 corner = floor(gl_FragCoord.xy) * BLOCK;
    float wet = 0.0, room = 0.0, most = 0.0, least = 1.0, foam = 0.0, clearance = FAR;
    for (int texel = 0; texel < BLOCK * BLOCK; texel++) {
        ivec2 there = ivec2(corner) + ivec2(texel % BLOCK, texel / BLOCK);
        vec4 liquid = texelFetch(body, there, 0);
        float height = texelFetch(walls, there, 0).z, free = step(0.0, height) * step(0.4, liquid.z);
        vec3 fine = textureLod(drops, (vec2(there) + 0.5) * per_texel, 0.0).xyz;
        wet += free * smoothstep(0.2, 0.8, liquid.x);
        room += free;
        most = max(most, max(liquid.x + 8.0 * fine.x, 2.0 * liquid.w));
        least = min(least, liquid.x);
        foam = max(foam, liquid.y + fine.y + fine.z);
        clearance = min(clearance, height);
    }
    // The margins allow for what the next block's texels bring to this one's rim.
    bool open = clearance > 0.75, plain = open && least > 0.85 && foam < 0.04;
    float kind = plain ? 1.0 : most > (open ? 0.25 : 0.1) ? 2.0 : 0.0;
    result = vec4(wet / max(room, 1.0), room / float(BLOCK * BLOCK), float(open && room > 0.0), kind);
}
