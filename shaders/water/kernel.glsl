// Lets one body serve as a compute shader or as a fragment shader that is drawn over the whole grid.
//
// A kernel declares its layers with INPUT and OUTPUT, reads any cell with LOAD, and writes its own with
// STORE. A LOAD must stay inside the grid, and FETCH reads a plain texel.
// Where a kernel has two outputs, they are in slot order.
// A TILED kernel works on only some tiles, which systems/water/solver/tiles.py explains.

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
#ifdef TILED
// A work group is a tile: its corner, and 1 if it is closing. Any groups that are left over repeat the last.
uniform sampler2D tiles;
uniform ivec3 written_table;
uniform ivec2 listed;  // the first, and how many
int tile_number = listed.x + min(int(gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x), listed.y - 1);
vec4 this_tile = texelFetch(tiles, ivec2(tile_number % LIST_WIDTH, tile_number / LIST_WIDTH), 0);
#define THIS_CELL (ivec2(this_tile.xy) + ivec2(gl_LocalInvocationID.xy))
#define THIS_TEXEL paged(THIS_CELL, written_table)
#define CLOSING (this_tile.z > 0.0)
#else
#define THIS_CELL ivec2(gl_GlobalInvocationID.xy)
#define THIS_TEXEL THIS_CELL
#endif
#define FETCH(name, texel) imageLoad(name, texel)
#define STORE(name, value) imageStore(name, THIS_TEXEL, value)  // does nothing outside the texture
#else
#define INPUT(name, format) uniform sampler2D name
#define OUTPUT(name, format, slot) layout(location = slot) out vec4 name
#define FETCH(name, texel) texelFetch(name, texel, 0)
#define STORE(name, value) name = value
#ifdef TILED
flat in float closing;
flat in ivec2 to_cell;
#define THIS_CELL (ivec2(gl_FragCoord.xy) + to_cell)
#define CLOSING (closing > 0.0)
#else
#define THIS_CELL ivec2(gl_FragCoord.xy)
#endif
#endif
#ifndef TILED
#define CLOSING false
#endif

#include "arithmetic.glsl"
#include "pages.glsl"
#define LOAD(name, cell) FETCH(name, paged(cell, CELLS))

// Two rings of ghost cells surround the grid, so that no stencil has to ask where the edge is.
// A side view has no ghost rows.
#ifdef PLANE
const ivec2 FIRST = ivec2(2, 2);
#else
const ivec2 FIRST = ivec2(2, 0);
#endif
const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);

// The nearest real cell. A ghost works out that cell's values, and so repeats them.
ivec2 real_cell() {
    return clamp(THIS_CELL, FIRST, FIRST + counts.xy - 1);
}

// A texel of the flow layer is (depth, u on the cell's right face, v on its top face, bed).
#define DEPTH x
#define BED w
// The mass pass hands the momentum pass (new depth, flux through the right face, through the top face, head).
// A flux is the depth that crosses a face in this step. The head is the surface, or BLOCKED.
#define HEAD w
