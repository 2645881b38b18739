uniform float fine;

flat in vec2 middle;
flat in vec4 axes;
flat in vec4 amounts;
flat in vec3 wall;
out vec4 result;

void main() {
    vec2 offset = gl_FragCoord.xy / fine - middle, disc = vec2(dot(axes.xy, offset), dot(axes.zw, offset));
    vec2 bubble = (disc - vec2(0.0, amounts.z)) / amounts.w;
    vec2 fall = max(1.0 - vec2(dot(disc, disc), dot(bubble, bubble)), 0.0);
    result = vec4(amounts.xy * fall * fall * step(0.0, dot(wall.xy, offset) + wall.z), 0.0, 0.0);
}
