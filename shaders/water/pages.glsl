// Where a cell lies in its texture. If the water is PAGED, that is an atlas: see systems/water/solver/pages.py.
//
// A table is (its first entry, its entries to a row, what to add to a place before looking it up).
#include "uniforms.glsl"

#ifdef PAGED
uniform sampler2D pages;

int slot_of(ivec2 place, ivec3 table) {
    ivec2 page = (place + table.z) >> TILE_BITS;
    int entry = table.x + page.y * table.y + page.x;
    return int(texelFetch(pages, ivec2(entry & (LIST_WIDTH - 1), entry >> LIST_BITS), 0).x);
}

ivec2 paged(ivec2 place, ivec3 table) {
    int slot = slot_of(place, table);
    return ivec2(slot >> COLUMN_BITS, slot & ((1 << COLUMN_BITS) - 1)) * TILE + ((place + table.z) & (TILE - 1));
}
#else
#define paged(place, table) (place)
#endif

// The layers' table has a ring of pages for the ghosts. The foot of the pyramid shares it, but has no ghosts.
#define CELLS ivec3(0, ((counts.x + TILE - 1) >> TILE_BITS) + 2, TILE - 2)
#define FOOT (CELLS + ivec3(0, 0, 2))
