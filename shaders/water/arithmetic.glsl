// Arithmetic that gives the same bits as the CPU's float32 (systems/gpu/scalars.py).
//
// GLSL rounds addition, subtraction and multiplication correctly, but not division or square roots, and may
// treat denormal numbers as zero. So the solver uses only those three, and declares every result EXACT,
// which stops the compiler from fusing or reordering them. EXACT does not reach into a called function.

const float TINY = 1e-12;

#define bounded(x, low, high) min(max(x, low), high)

// 1 / x within 7 parts in a million, for x > 0: a guess from the bits, then two of Newton's steps.
float reciprocal(float x) {
    EXACT float seed = intBitsToFloat(0x7EF311C7 - floatBitsToInt(x));
    EXACT float better = seed * (2.0 - x * seed);
    EXACT float best = better * (2.0 - x * better);
    return best;
}

// 1 / x to the last bit or two, for x > 0: shares of a volume must add up to all of it.
float per(float x) {
    float guess = reciprocal(x);
    EXACT float result = guess + guess * (1.0 - x * guess);
    return result;
}

// The square root within 5 parts in a million, for x >= 0, by the same means.
float root(float value) {
    EXACT float x = max(value, TINY);
    EXACT float seed = intBitsToFloat(0x5F3759DF - (floatBitsToInt(x) >> 1));
    EXACT float half_x = 0.5 * x;
    EXACT float better = seed * (1.5 - half_x * seed * seed);
    EXACT float best = better * (1.5 - half_x * better * better);
    EXACT float result = x * best;
    return result;
}

// Rounds tiny values to +0, long before they become denormal. Everything stored passes through here.
float flush(float x) {
    return abs(x) < TINY ? 0.0 : x;
}

// The change from a cell's centre to its far face, limited (monotonised central) to make no new extremes.
float half_slope(float before, float here, float after) {
    EXACT float behind = here - before;
    EXACT float ahead = after - here;
    EXACT float low = min(max(behind, ahead), 0.0);
    EXACT float high = max(min(behind, ahead), 0.0);
    EXACT float slope = bounded(0.25 * (behind + ahead), low, high);
    return slope;
}

// x to the power of -1/3 within 2 parts in 100,000, for x > 0.
float per_cube_root(float x) {
    EXACT float seed = intBitsToFloat(0x54A2FA8C - floatBitsToInt(x) / 3);
    EXACT float better = seed * (4.0 - x * seed * seed * seed) * 0.33333334;
    EXACT float best = better * (4.0 - x * better * better * better) * 0.33333334;
    return best;
}
