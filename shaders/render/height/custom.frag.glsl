// Comes before an author's `vec4 fragment()`. The surface is opaque, so only the node's alpha counts.
in vec3 place_;
in vec3 normal_;
uniform float TIME;
uniform vec4 MODULATE;
vec2 POSITION;
float HEIGHT;
vec3 NORMAL;
out vec4 result;

#include "water/fields.glsl"

vec4 fragment();

void main() {
    POSITION = place_.xy;
    HEIGHT = place_.z;
    NORMAL = normalize(normal_);
    // The `max` keeps a simple shader off llvmpipe's quick path; see ../image.frag.glsl.
    result = vec4(max(fragment().rgb, 0.0) * MODULATE.rgb, 1.0) * MODULATE.a;
}
