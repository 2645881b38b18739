// Open edges, and the sponge that lies inside an absorbing one.

// A swell's group speed over a long wave's, within 1.4%, from omega^2 h / g.
float group_speed(float y) {
    EXACT float square = y * y;
    EXACT float below = 1.0 + 0.908 * y + square * (0.797 + 0.588 * y);
    EXACT float ratio = (1.0 + 0.156 * square) * reciprocal(below);
    return root(ratio);
}

// The speed out through an edge and the depth of the ghost cells beyond it.
// `outward` and `inner` are the old outward speeds on the edge and on the next face in.
vec2 open_edge(vec4 edge, float depth, float bed, float head, float outward, float inner, float wave) {
    float kind = edge.x, level = edge.y, first = edge.z, second = edge.w;
    EXACT float rest = flush(max(level - bed, 0.0));
    EXACT float speed = 0.0;
    EXACT float beyond = depth;
    if (kind == OPEN_SEA) {
        // The Riemann invariant that travels inwards is the arriving wave's; whatever else is here leaves.
        EXACT float crest = max(level + wave - bed, 0.0);
        EXACT float here = root(GRAVITY * min(depth, max_depth));
        EXACT float calm = root(GRAVITY * min(rest, max_depth));
        EXACT float arriving = root(GRAVITY * min(crest, max_depth));
        speed = 2.0 * (here - calm - 2.0 * (arriving - calm));
        // A dispersive swell carries its energy off slowly, so less water need move for its height.
        EXACT float deepness = min(first * rest, 1000.0);
        if (first > 0.0) speed = speed * group_speed(deepness);
        // The wave reaches the face half a cell after the centre, so the face follows with that delay.
        EXACT float courant = min(max(here, arriving) * dt_dx, 1.0);
        speed = outward + (courant + courant) * reciprocal(1.0 + courant) * (speed - outward);
        beyond = flush(max(depth, 0.5 * crest));
    } else if (kind == FIXED_LEVEL) {
        // Water that enters starts from rest (Bernoulli); water that leaves brings its momentum with it.
        EXACT float carried = outward * (outward > 0.0 ? max(outward - inner, 0.0) : -0.5 * outward);
        speed = outward - dt_dx * carried + pull * (head - (rest + bed));
        beyond = rest;
    } else if (kind == INFLOW && bed < level) {
        beyond = second > 0.0 ? second : max(depth, -second);
        speed = -first * reciprocal(beyond);
    }
    bool passable = (speed > 0.0 ? depth : beyond) > DRY && head < BLOCKED;
    return vec2(passable ? speed : 0.0, beyond);
}

// The share that the sponge takes in a step at `place` (in cells along one axis), and its rest level.
//
// An edge can match only one wave speed, and dispersive waves have many. Taking the same share from the
// height and from the speed towards the edge makes a perfectly matched layer, which absorbs them all.
vec2 sponge(float place, float count, float per_width, vec4 near_edge, vec4 far_edge) {
    bool far = place + place > count;
    vec4 edge = far ? far_edge : near_edge;
    EXACT float within = max(1.0 - (far ? count - place : place) * per_width, 0.0);
    EXACT float loss = min((edge.x == OPEN_SEA ? edge.w : 0.0) * within * within, 0.45);
    return vec2(loss, edge.y);
}

vec2 sponge_across(ivec2 cell, float offset) {
    return sponge(float(cell.x - FIRST.x) + offset, float(counts.x), sponge_x, left_edge, right_edge);
}

vec2 sponge_along(ivec2 cell, float offset) {
    return sponge(float(cell.y - FIRST.y) + offset, float(counts.y), sponge_y, bottom_edge, top_edge);
}
