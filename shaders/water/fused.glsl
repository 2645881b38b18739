// Both halves of a step in one pass, a block of cells to an invocation, for the cells that touch no edge.
//
// On software GL, storing a texel costs more than working it out. So the mass pass is run for the block and a
// ring round it, and handed to the momentum pass in registers. Cells are numbered within the block, which makes
// each LOAD a constant index: the compiler drops unused texels, and works out each flux once.
#define FUSED
ivec2 block_origin, this_cell;
#include "kernel.glsl"

const ivec2 BLOCK = ivec2(BLOCK_WIDTH, BLOCK_HEIGHT), WINDOW = BLOCK + 6;

#undef INPUT
#undef THIS_CELL
#undef ON_GRID
#undef LOAD
#undef STORE
#define INPUT(name, format) \
    layout(format) readonly restrict uniform image2D name; vec4 name##_window[WINDOW.x * WINDOW.y]
#define THIS_CELL this_cell
#define ON_GRID(cell) (block_origin + (cell))
#define LOAD(name, cell) name##_window[((cell).y + 3) * WINDOW.x + (cell).x + 3]
#define STORE(name, value) STORE_##name(value)
#define STORE_moved(value) LOAD(moved, this_cell) = value
#define STORE_new_flow(value) imageStore(new_flow, ON_GRID(this_cell), value)
#define STORE_new_pressure(value) \
    if (this_cell == clamp(this_cell, ivec2(0), BLOCK - 1)) imageStore(new_pressure, ON_GRID(this_cell), value)

vec4 moved_window[WINDOW.x * WINDOW.y];

#define main mass
#include "mass.glsl"
#undef main
#define main momentum
#include "momentum.glsl"
#undef main

#define READ(name, x, y) LOAD(name, ivec2(x, y)) = imageLoad(name, ON_GRID(ivec2(x, y)));
#define RUN(pass, x, y) this_cell = ivec2(x, y); pass();

void main() {
    block_origin = FIRST + 1 + ivec2(gl_GlobalInvocationID.xy) * BLOCK;
    SCHEDULE  // a list of READ and RUN, written out because a compiler may decline to unroll loops
}
