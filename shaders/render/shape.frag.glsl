// Shapes are signed distances, which smooths their edges without multisampling.
uniform sampler2D atlas;

in vec2 point;
in vec4 tint;
flat in vec4 shape;
flat in vec4 bounds;
out vec4 result;

#include "kinds.glsl"

void main() {
    float radius = shape.y, half_stroke = shape.z;
    vec2 beyond = abs(point) - bounds.xy;
    // An arc is centred on +x; past its ends, the distance is to a round cap.
    vec2 folded = vec2(point.x, abs(point.y));
    bool capped = folded.y * bounds.z > folded.x * bounds.w;
    float distance = length(capped ? folded - bounds.zw : max(beyond, 0.0));
    float outside = distance + min(max(beyond.x, beyond.y), 0.0) - radius;
    if (half_stroke > 0.0) outside = (capped ? distance : abs(outside + half_stroke)) - half_stroke;
    float ramp = clamp(0.5 - outside * shape.w, 0.0, 1.0);
    result = tint * (ramp * ramp * (3.0 - 2.0 * ramp));
#if IMAGES
    if (shape.x <= GLYPH) result = textureLod(atlas, point, 0.0) * tint;
#endif
}
