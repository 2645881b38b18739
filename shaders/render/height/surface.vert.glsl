// All that varies slowly is worked out here, once a vertex, because software GL pays dearly for each pixel.
#include "projection.glsl"

uniform int columns;
uniform vec3 shallow_color;
uniform vec3 deep_color;
uniform vec3 sand_color;
uniform vec3 grass_color;
uniform float grass_height;

in float number;
out vec4 drift;   // place in the detail texture, and its velocity there
out vec4 sea;     // the water's lit colour, and its depth
out vec4 land;    // the ground's lit colour, and foam
out vec4 shine;   // the slope from which the sun would glint, less the surface's own; sheen; light

void main() {
    vec2 place = numbered_point(number, columns);
    WaterFlow here = water_flow(place);
    WaterFlow east = water_flow(place + vec2(spacing.x, 0.0)), west = water_flow(place - vec2(spacing.x, 0.0));
    WaterFlow north = water_flow(place + vec2(0.0, spacing.y)), south = water_flow(place - vec2(0.0, spacing.y));
    gl_Position = project(place, here.surface);

    vec2 per_step = height_scale * 0.5 / spacing;
    vec2 bed_slope = vec2(east.bed - west.bed, north.bed - south.bed) * per_step;
    // A dry bank beside the water is not part of its slope.
    vec4 around = vec4(east.surface, west.surface, north.surface, south.surface);
    vec4 dry = step(vec4(east.depth, west.depth, north.depth, south.depth), vec4(0.005));
    // On a bank the depth goes negative, so that the shore falls where the water's level meets it.
    vec4 beside = mix(around, vec4(here.bed - length(bed_slope) * spacing.x / height_scale), dry);
    float below = max(max(beside.x, beside.y), max(beside.z, beside.w)) - here.bed;
    float depth = here.depth > 0.005 ? here.depth : min(below, 0.0);
    around = mix(around, min(around, here.surface), dry);
    vec2 slope = (around.xz - around.yw) * per_step * step(0.005, here.depth);
    vec3 normal = normalize(vec3(-slope, 1.0)), bed_normal = normalize(vec3(-bed_slope, 1.0));
    vec3 towards = vec3(axes[0].z, axes[1].z, axes[2].z);
    vec3 to_eye = normalize(towards - (vec3(place, here.surface * height_scale) - focus) * nearness);

    float foam = 0.0, wetness = smoothstep(0.0, 0.02, here.depth), ice = 0.0;
    vec4 dye = vec4(0.0);
#if FOAM
    WaterFroth froth = water_froth(place);
    foam = froth.foam;
    wetness = max(wetness, froth.wetness);
    ice = water_ice(place);
    dye = water_dye(place);
#endif
    float rock = 1.0 - smoothstep(0.55, 0.8, bed_normal.z);
    float green = smoothstep(grass_height, grass_height + 0.25, here.bed) * (1.0 - wetness);
    vec3 ground = mix(mix(sand_color, grass_color, green), sand_color * vec3(0.92, 0.80, 0.72), rock);
    ground *= daylight(bed_normal) * (1.0 - 0.14 * wetness);

    // Shallow water shows its bed; deeper, it takes its own colour. Light comes through a steep face.
    float murk = 1.0 - exp(-here.depth * 0.75), steep = min(length(slope) * 1.6, 1.0);
    vec3 middle = mix(shallow_color, deep_color, 0.55) * vec3(0.55, 1.02, 1.10);
    vec3 body = mix(mix(shallow_color, middle, min(murk * 2.0, 1.0)), deep_color, max(murk * 2.0 - 1.0, 0.0));
    body = mix(body, ground * mix(vec3(1.0), shallow_color, 0.6), 0.8 * exp(-here.depth * 6.0));
    float light = clamp(1.0 + (dot(normal, sun) - sun.z) * 1.25, 0.0, 1.25);
    body = mix(deep_color * 0.9, body, min(0.15 + 0.85 * light, 1.0)) * max(light, 1.0);
    float crest = clamp((4.0 * here.surface - dot(around, vec4(1.0))) * height_scale / (spacing.x * spacing.y) * 0.5, 0.0, 1.0);
    body = mix(body, shallow_color * vec3(0.85, 1.08, 1.0), crest * 0.6 + steep * 0.1);
    body = mix(body, dye.rgb * (0.5 + 0.5 * light), dye.a * 0.85);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    body = mix(body, vec3(0.80, 0.91, 0.97), 0.55 * pow(grazing, 4.0));

    // The glints come from a low sun ahead of the camera, wherever the light is, so that there always are some.
    vec3 ahead = normalize(vec3(-towards.xy + sun.xy * 0.5, towards.z + 0.6));
    vec3 halfway = normalize(ahead + to_eye);
    shine = vec4(-halfway.xy / halfway.z - slope, 0.10 + 0.3 * grazing * grazing, light);
    // The height keeps the detail from stretching down steep faces.
    drift = vec4(place + vec2(0.0, here.surface * height_scale), here.velocity * (1.0 - ice) + vec2(0.16, 0.07)) * vec2(0.085, 0.12).xyxy;
    sea = vec4(body, depth * (1.0 - ice));
    land = vec4(mix(ground, vec3(0.86, 0.95, 0.98) * daylight(normal), ice), foam);
}
