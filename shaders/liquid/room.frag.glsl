// Clears the sums, and says how dense a texel would be if liquid filled all the room round it.
uniform sampler2D walls;
uniform vec4 region;

layout(location = 0) out vec4 sums;  // density, foam, room and speed
layout(location = 1) out vec4 dye;

void main() {
    vec2 inside = min(gl_FragCoord.xy - region.xy, region.zw - gl_FragCoord.xy);
    vec3 room = smoothstep(-0.8, 0.8, vec3(inside, texelFetch(walls, ivec2(gl_FragCoord.xy), 0).z));
    sums = vec4(0.0, 0.0, room.x * room.y * room.z, 0.0);
    dye = vec4(0.0);
}
