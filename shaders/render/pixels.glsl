uniform vec2 viewport;

// From pixels with y up. A surface's top row comes first.
vec4 pixels_to_clip(vec2 place) {
    return vec4((place / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
