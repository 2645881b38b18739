// Surveys tiles for systems/water/solver/tiles.py. The table has the number of each, four to a texel.
//
// It first notes for each quarter of a tile whether it is wet, and whether it is restless. With PACK, it then makes
// one number of each tile: a bit for each wet quarter, and 16 if any is restless.
#include "pass.glsl"

#ifdef PACK
INPUT(notes, rgba32f);
uniform int tiles;

float packed_tile(int tile) {
    vec2 found = vec2(0.0);
    for (int quarter = 0; quarter < 4; quarter++) {
        found += LISTED(notes, 4 * min(tile, tiles - 1) + quarter).xy * float(1 << quarter);
    }
    return found.y > 0.0 ? found.x + 16.0 : found.x;
}

void run(int item) {
    REPORT(0, vec4(packed_tile(4 * item), packed_tile(4 * item + 1), packed_tile(4 * item + 2), packed_tile(4 * item + 3)));
}

#else
INPUT(flow, rgba32f);
#ifdef FROTH
INPUT(froth, rg32f);
#endif

const int SIDE = TILE / 2;

bool is_tilted(vec4 here, vec4 there) {
    EXACT float drop = (here.DEPTH - there.DEPTH) + (here.BED - there.BED);
    EXACT float most = LEVEL + min(ROUNDING * ((abs(here.BED) + here.DEPTH) + (abs(there.BED) + there.DEPTH)), MOST_ROUNDING);
    return abs(drop) > most && (drop > 0.0 ? here.DEPTH : there.DEPTH) > FILM;
}

// Still water that is not level will not stay still. Each cell is compared with the first of its run of wet ones,
// since between neighbours a long wave is lost in rounding.
bool is_line_tilted(ivec2 first, ivec2 next) {
    vec4 base = vec4(0.0);
    bool open_before = false, tilted = false;
    for (int along = -1; along <= SIDE; along++) {
        ivec2 cell = min(FIRST + first + along * next, FIRST + counts.xy);
        bool liquid = is_liquid(cell);
        vec4 water = LOAD(flow, cell);
        tilted = tilted || (liquid && open_before && is_tilted(base, water));
        if (liquid && !(open_before && min(base.DEPTH, water.DEPTH) > FILM)) base = water;
        open_before = liquid;
    }
    return tilted;
}

bool is_moving(ivec2 cell, vec4 c) {
    vec4 w = LOAD(flow, cell - X), s = LOAD(flow, cell - Y);
    EXACT float moving = max(max(abs(c.y), abs(w.y)), max(abs(c.z), abs(s.z))) * min(c.DEPTH, FILM);
#ifdef FROTH
    vec2 frothed = LOAD(froth, cell).xy;
    if (frothed.x > 0.0 || frothed.y != float(c.DEPTH > FILM)) return true;
#endif
    return moving > STILL;
}

void run(int item) {
    int tile = int(LISTED(table, item >> 4)[item >> 2 & 3]), across = (counts.x + TILE - 1) / TILE;
    ivec2 corner = ivec2(tile % across, tile / across) * TILE + ivec2(item & 1, item >> 1 & 1) * SIDE;
    ivec2 end = min(corner + SIDE, counts.xy);
    bool wet = false, restless = false;
    for (int y = corner.y; y < end.y && !(wet && restless); y++) {
        for (int x = corner.x; x < end.x; x++) {
            vec4 water = LOAD(flow, FIRST + ivec2(x, y));
            wet = wet || water.DEPTH > DRY;
            restless = restless || is_moving(FIRST + ivec2(x, y), water);
        }
    }
    for (int aside = 0; aside < SIDE && wet && !restless; aside++) {
        restless = is_line_tilted(corner + aside * Y, X) || is_line_tilted(corner + aside * X, Y);
    }
    REPORT(0, vec4(wet, restless, 0.0, 0.0));
}
#endif
