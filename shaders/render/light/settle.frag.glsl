// The summed light in eight bits, which software GL stretches far faster than floats. It is halved, and doubled
// again as it is blended, so that it can brighten as well as darken.
uniform sampler2D brightness;
uniform vec3 ambient;

out vec4 result;

void main() {
    vec3 light = ambient + texelFetch(brightness, ivec2(gl_FragCoord.xy), 0).rgb;
    // Many lights together approach twice full brightness, and keep their hue.
    float over = max(max(light.r, max(light.g, light.b)) - 1.5, 0.0);
    light *= (1.5 + over / (1.0 + 2.0 * over)) / (1.5 + over);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(0.5 * light + dither * min(length(light - ambient), 1.0 / 255.0), 1.0);
}
