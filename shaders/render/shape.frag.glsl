// Shapes are signed distances, which smooths their edges without multisampling.
uniform sampler2D atlas;

in vec2 point;
in vec4 tint;
flat in vec4 shape;
flat in vec4 bounds;
out vec4 result;

#include "kinds.glsl"

void main() {
    if (shape.x <= GLYPH) {
        result = textureLod(atlas, point, 0.0) * tint;
        return;
    }
    float stroke = shape.z;
    float radius = min(shape.y, min(bounds.x, bounds.y));
    vec2 beyond = abs(point) - bounds.xy + radius;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
    if (stroke > 0.0) outside = abs(outside + stroke * 0.5) - stroke * 0.5;
    if (shape.x == ARC) {
        // The arc is centred on +x; past its ends, the distance is to a round cap.
        vec2 end = vec2(cos(bounds.z), sin(bounds.z));
        vec2 folded = vec2(point.x, abs(point.y));
        if (folded.y * end.x > folded.x * end.y) {
            outside = length(folded - end * (bounds.x - stroke * 0.5)) - stroke * 0.5;
        }
    }
    float cover = shape.x == TRIANGLE ? 1.0 : smoothstep(0.7, -0.7, outside / shape.w);
    result = tint * cover;
}
