// The faces whose slopes are filtered: those with water on both sides, above both beds.

bool is_open(vec4 water) {
    return water.DEPTH > FILM && water.HEAD < BLOCKED;
}

// `low` and `high` are what the mass pass found, and `sill` is the higher of their beds.
bool is_linked(vec4 low, vec4 high, float sill) {
    return is_open(low) && is_open(high) && min(low.HEAD, high.HEAD) > sill;
}

float weighted_slope(vec4 low, vec4 high, bool linked) {
    EXACT float depth = 0.5 * (low.DEPTH + high.DEPTH);
    EXACT float slope = root(depth) * (high.HEAD - low.HEAD);
    return linked ? flush(slope) : 0.0;
}
