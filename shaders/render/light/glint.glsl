// For a shader that glints. Its painter passes it `Frame.glints()`.
uniform sampler2D bearings;
uniform vec2 per_pixel;
uniform vec4 from_map;  // turns the light map's axes into the node's

// The way to the lights, in the node's axes and shorter as they are nearer overhead; and how strong they are.
vec3 lamps() {
    vec3 sum = textureLod(bearings, gl_FragCoord.xy * per_pixel, 0.0).xyz;
    return vec3(mat2(from_map.xy, from_map.zw) * sum.xy / max(sum.z, 1e-3), min(sum.z, 1.0));
}
