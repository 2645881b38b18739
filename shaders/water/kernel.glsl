// Lets one body serve as a compute shader or as a fragment shader that is drawn over the whole grid.
//
// A kernel declares its layers with INPUT and OUTPUT, reads any cell with LOAD, and writes its own with
// STORE. A LOAD must stay inside the texture. Where a kernel has two outputs, they are in slot order.

#if __VERSION__ >= 400
#define EXACT precise
#elif defined(HAS_PRECISE)
#extension GL_ARB_gpu_shader5 : require
#define EXACT precise
#else
#define EXACT  // plain GL 3.3: as accurate, but the last bits are up to the compiler
#endif

#ifdef COMPUTE
layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;
// Images, not samplers: llvmpipe reads them nearly twice as fast.
#define INPUT(name, format) layout(format) readonly restrict uniform image2D name
#define OUTPUT(name, format, slot) layout(format) writeonly restrict uniform image2D name
#ifdef IN_LINE
#define THIS_CELL cell_in_line()
#else
#define THIS_CELL ivec2(gl_GlobalInvocationID.xy)
#endif
#define LOAD(name, cell) imageLoad(name, cell)
#define STORE(name, value) imageStore(name, THIS_CELL, value)  // does nothing outside the texture
#else
#define INPUT(name, format) uniform sampler2D name
#define OUTPUT(name, format, slot) layout(location = slot) out vec4 name
#define THIS_CELL ivec2(gl_FragCoord.xy)
#define LOAD(name, cell) texelFetch(name, cell, 0)
#define STORE(name, value) name = value
#endif

#define ON_GRID(cell) (cell)  // fused.glsl numbers cells in its own way

#include "arithmetic.glsl"
#include "uniforms.glsl"

// Two rings of ghost cells surround the grid, so that no stencil has to ask where the edge is.
// A side view has no ghost rows.
#ifdef PLANE
const ivec2 FIRST = ivec2(2, 2);
#else
const ivec2 FIRST = ivec2(2, 0);
#endif
const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);

#ifdef IN_LINE
// Software GL pays for every invocation, so they take the cells in memory order and none hangs over the edge.
// With RIM they take only that many rings: the rows below and above, and then both ends of the rows between.
ivec2 cell_in_line() {
    ivec2 size = counts.xy + 2 * FIRST;
    int number = int(gl_GlobalInvocationID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * GROUP_WIDTH);
    int row = number / size.x;
    ivec2 cell = ivec2(number - row * size.x, row);
#ifdef RIM
    int between = number - 2 * RIM * size.x;
    if (between >= 0) {
        cell = ivec2(between % (2 * RIM), between / (2 * RIM) + RIM);
        if (cell.x >= RIM) cell.x += size.x - 2 * RIM;
    } else if (cell.y >= RIM) {
        cell.y += size.y - 2 * RIM;
    }
#endif
    return cell;
}
#endif

// The nearest real cell. A ghost works out that cell's values, and so repeats them.
ivec2 real_cell() {
#ifdef FUSED
    return this_cell;
#else
    return clamp(THIS_CELL, FIRST, FIRST + counts.xy - 1);
#endif
}

// A texel of the flow layer is (depth, u on the cell's right face, v on its top face, bed).
#define DEPTH x
#define BED w
// The mass pass hands the momentum pass (new depth, flux through the right face, through the top face, head).
// A flux is the depth that crosses a face in this step. The head is the surface, or BLOCKED.
#define HEAD w
