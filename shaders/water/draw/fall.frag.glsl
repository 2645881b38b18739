// Falling water: glassy where it leaves, then streaked with foam, ragged, and shedding drops.
#include "noise.glsl"

uniform vec3 shallow_color;
uniform vec3 deep_color;
uniform float PIXEL;
uniform float TIME;
uniform vec4 MODULATE;

in vec3 stream;
out vec4 result;

const vec3 FOAM = vec3(0.96, 0.99, 0.97);

void main() {
    float across = stream.x, half_width = stream.y, age = stream.z;
    float left_at = mod(TIME - age, 64.0);  // the same for a parcel all the way down, so patterns fall with it
    float broken = clamp(age * 1.6, 0.0, 1.0);
    float ragged = half_width * (1.0 + 0.7 * broken * (noise(vec2(left_at * 16.0, sign(across) * 5.0)) - 0.5));
    float body = clamp((ragged - abs(across)) / PIXEL + 0.5, 0.0, 1.0) * min(2.0 * half_width / PIXEL, 1.0);

    float streak = noise(vec2(across * 13.0 + 9.0, left_at * 9.0));
    float white = max(smoothstep(0.0, 0.08, streak - 0.85 + 0.36 * broken), step(ragged - 0.03, abs(across)) * 0.75);
    vec3 color = mix(mix(shallow_color, deep_color, 0.12 * (1.0 - streak)), FOAM, white);

    vec2 lattice = vec2(across * 8.0, left_at * 26.0), cell = floor(lattice);
    float shed = step(hash(cell), 0.45 * broken) * step(abs(cell.x + 0.5) / 8.0, 2.2 * half_width);
    float drop = shed * (1.0 - smoothstep(0.2, 0.3, length(lattice - cell - 0.5))) * (1.0 - body);

    result = vec4(mix(color, FOAM, step(body, drop)), max(body * 0.92, drop * 0.85)) * MODULATE;
    result.rgb *= result.a;
}
