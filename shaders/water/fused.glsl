// Both halves of a step in one pass, for the cells that touch no edge.
//
// On software GL, loading and storing texels costs more than the arithmetic. So an invocation climbs a narrow
// strip, a block of cells at a time. It runs the mass pass for the block and a ring round it, hands that to the
// momentum pass in registers, and keeps the rows that the next block needs. Cells are numbered within the block,
// which makes each LOAD a constant index: the compiler drops unused texels, and works out each flux once.
#define FUSED
ivec2 block_origin, this_cell;
#include "kernel.glsl"

const ivec2 BLOCK = ivec2(BLOCK_WIDTH, BLOCK_HEIGHT), WINDOW = BLOCK + 6;

uniform ivec2 strips;  // how many lie side by side, and how many rows each climbs
int first_row, last_row;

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
#define STORE_new_flow(value) imageStore(new_flow, stored_cell(), value)

// Rows beyond the ends of the strip are stored outside the texture, where it does nothing.
ivec2 stored_cell() {
    ivec2 cell = ON_GRID(this_cell);
    return ivec2(cell.x, cell.y >= first_row && cell.y <= last_row ? cell.y : -1);
}

vec4 moved_window[WINDOW.x * WINDOW.y];

#define main mass
#include "mass.glsl"
#undef main
#define main momentum
#include "momentum.glsl"
#undef main

#define READ(name, x, y) LOAD(name, ivec2(x, y)) = imageLoad(name, ON_GRID(ivec2(x, y)));
#define RUN(pass, x, y) this_cell = ivec2(x, y); pass();
#define KEEP(name, x, y) LOAD(name, ivec2(x, y)) = LOAD(name, ivec2(x, y + BLOCK_HEIGHT));
#define CLEAR(name, x, y) LOAD(name, ivec2(x, y)) = vec4(0.0);

// The SCHEDULEs are lists of those four, written out because a compiler may decline to unroll loops.
void main() {
    int strip = int(gl_GlobalInvocationID.x);
    ivec2 first = FIRST + 1 + ivec2(strip % strips.x * BLOCK.x, strip / strips.x * strips.y);
    ivec2 end = FIRST + counts.xy - 1;
    first_row = first.y;
    last_row = min(first.y + strips.y, end.y) - 1;
    // The last strip overlaps its neighbour. The first block lies below the strip, and only fills the window.
    block_origin = ivec2(min(first.x, end.x - BLOCK.x), first.y - BLOCK.y);
    FIRST_SCHEDULE
    do {
        SCHEDULE
        block_origin.y += BLOCK.y;
    } while (block_origin.y <= last_row);
}
