// The liquid clears over a swimmer. The edge is soft, since its picture need not fit its shape.
in vec2 offset;
out vec4 result;

void main() {
    result = vec4(0.0, 0.0, 1.0 - smoothstep(0.8, 2.0, length(offset)), 0.0);
}
