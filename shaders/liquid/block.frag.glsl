// Sums up a block of texels: how much of its room is wet, how much is room, and what there is to draw.
uniform sampler2D walls;
uniform sampler2D body;
uniform vec2 window;

out vec4 result;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * BLOCK;
    float wet = 0.0, room = 0.0, most = 0.0, least = 1.0, foam = 0.0, clearance = FAR;
    for (int texel = 0; texel < BLOCK * BLOCK; texel++) {
        ivec2 there = first + ivec2(texel % BLOCK, texel / BLOCK);
        vec4 liquid = texelFetch(body, there, 0);
        float height = texelFetch(walls, there, 0).z, free = step(0.0, height) * step(0.4, liquid.z);
        wet += free * smoothstep(0.2, 0.8, liquid.x);
        room += free;
        most = max(most, max(liquid.x, liquid.w));
        least = min(least, liquid.x);
        foam = max(foam, liquid.y);
        clearance = min(clearance, height);
    }
    bool plain = least > 0.8 && foam < 0.01 && clearance > 0.75;
    result = vec4(wet / max(room, 1.0), room / float(BLOCK * BLOCK), step(0.75, clearance) * step(1.0, room), most < 0.004 ? 0.0 : plain ? 1.0 : 2.0);
}
