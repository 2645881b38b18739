// A square round a swimmer.
uniform vec2 window;

in vec2 corner;
in vec3 disc;  // its middle and radius
out vec2 offset;  // in radii

void main() {
    offset = 2.0 * corner;
    gl_Position = vec4(2.0 * (disc.xy + disc.z * offset) / window - 1.0, 0.0, 1.0);
}
