// Each texel keeps the nearest side of any solid: its normal, the height over it, and half the solid's
// thickness, negative if it is rigid. From that line a pixel finds the wall exactly, however thin it is.
uniform sampler2D planes;  // a normal, an offset and half the thickness

flat in ivec2 sides;
out vec4 result;

void main() {
    int width = textureSize(planes, 0).x;
    vec4 nearest = vec4(0.0, 0.0, -1e9, 0.0);
    for (int side = sides.x; side < sides.y; side++) {
        vec4 plane = texelFetch(planes, ivec2(side % width, side / width), 0);
        plane.z = dot(plane.xy, gl_FragCoord.xy) - plane.z;
        if (plane.z > nearest.z) nearest = plane;
    }
    result = vec4(nearest.xy, clamp(nearest.z, -FAR, FAR), nearest.w);
    gl_FragDepth = 0.5 + 0.5 * result.z / FAR;
}
