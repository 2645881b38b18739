// Where a bin's cells lie. See systems/water/solver/bins.py.
#ifdef PLANE
const ivec2 BIN = ivec2(4, 2), FIRST_BINNED = ivec2(2, 2);
#else
const ivec2 BIN = ivec2(8, 1), FIRST_BINNED = ivec2(2, 0);
#endif

ivec2 cell_of_bin(int name, int number) {
    ivec2 corner = ivec2(name & (MOST_BINS - 1), name / MOST_BINS) * BIN;
    return FIRST_BINNED + corner + ivec2(number & (BIN.x - 1), number / BIN.x);
}
