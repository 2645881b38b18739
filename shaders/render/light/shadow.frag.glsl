// The share of a light's disc that one edge hides. Neighbouring edges add up with no seam, since each hides the
// part between its two ends. Red sums the far sides of occluders. Green sums their near sides, which let light
// sink a little way in, so that a wall's face is lit and nothing passes a thin one.
uniform float sinks;  // texels

flat in vec4 ends;
flat in vec4 light;
flat in vec3 line;
out vec4 result;

void main() {
    vec2 here = gl_FragCoord.xy - light.xy;
    float per_range = inversesqrt(max(dot(here, here), 1e-6));
    vec2 ray = here * per_range;
    vec2 along = ray.x * ends.xz + ray.y * ends.yw, aside = ray.x * ends.yw - ray.y * ends.xz;
    // Half the width, at each end, of the cone from here to the disc.
    vec2 cone = light.z * clamp(1.0 - along * per_range, 0.0, 1.0) + 0.7;
    vec2 hidden = smoothstep(-1.0, 1.0, aside / cone);
    float meets = clamp(-line.z / max(dot(line.xy, ray), 1e-4), min(along.x, along.y), max(along.x, along.y));
    float depth = 1.0 / per_range - meets;
    float share = max(hidden.y - hidden.x, 0.0);
    float sunk = clamp(depth / sinks, 0.0, 1.0);
    float past = clamp(0.6 * (max(dot(line.xy, here) + line.z, depth) + 1.0), 0.0, 1.0);
    result = share * vec4((1.0 - light.w) * past, light.w * sunk * (2.0 - sunk), 0.0, 0.0);
}
