// Lets one body serve as a compute shader or a fragment shader that works on a part of the grid, or on a list.
//
// A pass defines `run` for what it is run over. systems/water/solver/gl_pass.py is the other side of this.
//   OVER_BOX    run(cell)        each cell of a rectangle
//   OVER_BINS   run(cell, list)  each cell of the table's bins, with the first, middle and end of its entries
//   OVER_ITEMS  run(item)        each of some items, which gives PARTS texels of `results` with REPORT
// A pass over cells must PUT everything that it declares as EDITED or WRITTEN, and in slot order.
#include "water/kernel.glsl"
#include "bins.glsl"

INPUT(table, rgba32f);  // what the CPU has sent: the items, then any bins, then their entries
INPUT(cover, rgba32f);  // ice; solid or closed; supply; closed
uniform int covered;    // 0 if `cover` is only a blank
uniform ivec4 span;     // a box's corner and size; else the first texel, the count, and the bins' first entry

#ifdef COMPUTE
#define EDITED(name, format, slot) layout(format) restrict uniform image2D name
#define WRITTEN(name, format, slot) layout(format) writeonly restrict uniform image2D name
#define PUT(name, value) imageStore(name, paged(cell, CELLS), value)
#else
#define EDITED(name, format, slot) uniform sampler2D name; layout(location = slot) out vec4 new_##name
#define WRITTEN(name, format, slot) layout(location = slot) out vec4 new_##name
#define PUT(name, value) new_##name = value
flat in ivec2 to_cell;
#define DRAWN_CELL (ivec2(gl_FragCoord.xy) + to_cell)
#endif

// Lists are folded into textures.
ivec2 texel(int number) { return ivec2(number & (LIST_WIDTH - 1), number / LIST_WIDTH); }
#define LISTED(name, number) FETCH(name, texel(number))

bool is_real(ivec2 cell) {
    return all(greaterThanEqual(cell, FIRST)) && all(lessThan(cell, FIRST + counts.xy));
}

vec4 cover_at(ivec2 cell) { return FETCH(cover, paged(cell, CELLS) * covered); }

// Neither ghost, ice nor obstacle.
bool is_liquid(ivec2 cell) {
    vec4 over = cover_at(cell);
    return is_real(cell) && over.x == 0.0 && over.y == 0.0;
}

bool is_wet(ivec2 cell, vec4 water) { return is_liquid(cell) && water.DEPTH > WET; }

vec4 flushed(vec4 values) { return vec4(flush(values.x), flush(values.y), flush(values.z), flush(values.w)); }

#ifdef COMPUTE
int invocation() { return int(gl_GlobalInvocationID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * GROUP_WIDTH); }
#endif

#if defined(OVER_BOX)
void run(ivec2 cell);

void main() {
#ifdef COMPUTE
    int row = invocation() / span.z;
    if (row < span.w) run(span.xy + ivec2(invocation() - row * span.z, row));
#else
    run(DRAWN_CELL);
#endif
}

#elif defined(OVER_BINS)
void run(ivec2 cell, ivec3 list);

// The item that an entry names.
int entry(int at) { return int(LISTED(table, span.z + (at >> 2))[at & 3]); }

#ifdef COMPUTE
void main() {
    int bin = invocation() / BIN_CELLS;
    if (bin >= span.y) return;
    ivec4 found = ivec4(LISTED(table, span.x + bin));
    ivec2 cell = cell_of_bin(found.x, invocation() % BIN_CELLS);
    if (is_real(cell)) run(cell, found.yzw);
}
#else
flat in ivec3 bin_list;

void main() {
    if (!is_real(DRAWN_CELL)) discard;
    run(DRAWN_CELL, bin_list);
}
#endif

#else
void run(int item);

#ifdef COMPUTE
WRITTEN(results, rgba32f, 0);
#define REPORT(part, value) imageStore(results, texel(span.x + item * PARTS + part), value)

void main() {
    if (invocation() < span.y) run(invocation());
}
#else
layout(location = 0) out vec4 result;
int this_part;
#define REPORT(part, value) if (part == this_part) result = value

void main() {
    int number = int(gl_FragCoord.y) * LIST_WIDTH + int(gl_FragCoord.x) - span.x;
    if (number < 0 || number >= span.y * PARTS) discard;
    this_part = number % PARTS;
    run(number / PARTS);
}
#endif
#endif
