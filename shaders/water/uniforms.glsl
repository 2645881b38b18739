// The numbers for one step, worked out in systems/water/solver/uniforms.py and in its order.

const float WALL = 0.0, OPEN_SEA = 1.0, INFLOW = 2.0, FIXED_LEVEL = 3.0;

layout(std140) uniform StepUniforms {
    ivec4 counts;  // columns, rows
    // Each side is (kind, level, first, second):
    //   OPEN_SEA     rest level, omega^2 / g of a dispersive swell, strength of the sponge
    //   INFLOW       highest bed that lets water in, discharge, depth (negative: only a minimum)
    //   FIXED_LEVEL  the level
    vec4 left_edge, right_edge, bottom_edge, top_edge;

    float dt;             // s
    float dx;             // m
    float dt_dx;          // turns a speed into the share of a cell crossed in a step
    float dx_dt;
    float pull;           // g dt / dx: turns a difference in head into a change of speed
    float max_speed;      // m/s; these three limits keep any flow finite at any step
    float max_courant;
    float max_depth;      // m; deeper water carries waves no faster than this depth would
    float smoothing;      // damping dt / dx^2
    float drag;           // friction dt
    float wind_x;         // wind stress over density, times dt
    float wind_y;
    float sponge_x;       // one over the sponge's width in cells
    float sponge_y;
    float foam_kept;      // the share of foam that outlasts a step
    float foam_onset;     // how hard water must converge before it foams
    float foam_gain;
    float per_dx;
    float drying;         // the wetness that sand loses in a step
    float drain_off;      // the share of stranded foam that sinks into the sand in a step
};
