// The flow to draw in a cell. One that a body closes takes that of its deepest open neighbour, so that the
// water runs on beneath the body's own picture and shows no steps.
#if BODIES
bool closed_by_body(ivec2 cell) { return water_exact_(water_cover_map, cell).w > 0.5; }

WaterFlow drawn_flow_at(ivec2 cell) {
    WaterFlow flow = water_flow_at(cell);
    if (!closed_by_body(cell)) return flow;
    float deepest = 0.0, level = flow.bed;
    for (int i = 0; i < 9; i++) {
        ivec2 other = cell + ivec2(i % 3 - 1, i / 3 - 1);
        WaterFlow beside = water_flow_at(other);
        if (beside.depth > deepest && !closed_by_body(other)) {
            deepest = beside.depth;
            level = max(beside.surface, flow.bed);
        }
    }
    return WaterFlow(level - flow.bed, flow.bed, level, vec2(0.0));
}
#else
bool closed_by_body(ivec2 cell) { return false; }
WaterFlow drawn_flow_at(ivec2 cell) { return water_flow_at(cell); }
#endif
