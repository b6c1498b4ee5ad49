/* Roots. A fraction of a number's bits, taken from a constant, is within a few percent of a multiple of the root's
 * reciprocal. A polynomial gives that half the digits, and a step of Newton's method the rest. */
#include "devlib/real/real.h"

/* Nothing that follows underflows for an argument above SMALL. */
#define SMALL EITHER(0x1p-60f, 0x1p-900)

real OCML(cbrt)(real x)
{
    bool is_small = ABS(x) < SMALL;
    real a = pick(is_small, ABS(x) * EITHER(0x1p90f, 0x1p300), ABS(x));
    real r = real_of(EITHER(0x54638000 - (bits_of(a) >> 16) * 0x5555,
                            0x553c700000000000 - ((uint64_t)bits_of(a) >> 32) * 0x55555555));
    real v = a * r * (r * r);
    r *= EITHER(POLY(v, 0x1.16d63ap1f, -0x1.7e5d56p1f, 0x1.2afe22p1f),
                POLY(v, 0x1.2c647d41030e8p1, -0x1.36a5d5a0814f5p2, 0x1.31c54fa7c6b0ep3, -0x1.8907d61b5b931p3,
                     0x1.38165bc3d4b89p3, -0x1.1709286fe41bbp2, 0x1.aeb30f2e11012p-1));
    real square = r * r, root = a * square;
    root = fused(fused(-(root * root), root, a), square * ((real)1 / 3), root);
    root = pick(is_small, root * EITHER(0x1p-30f, 0x1p-100), root);
    return COPYSIGN(pick(is_positive_normal(a), root, a), x);
}

/* One more step removes the roundings of the root and the quotient. */
real OCML(rcbrt)(real x)
{
    real r = 1 / OCML(cbrt)(x), square = r * r, product = x * r, error = fused(-product, square, 1);
    error = fused(-fused(x, r, -product), square, fused(-product, fused(r, r, -square), error));
    return pick((x == 0) | (r == 0), r, fused(r * ((real)1 / 3), error, r));
}

#ifdef RH_DOUBLE
/* For floats, the root and the quotient are as quick, and run beside a kernel's other arithmetic. */
real OCML(rsqrt)(real x)
{
    real r = real_of(0x5fdc000000000000 - (bits_of(x) >> 1)), v = x * r * r;
    r *= POLY(v, 0x1.12b7a9d306766p2, -0x1.1fbb30288c89ep4, 0x1.b1cf06356f67dp5, -0x1.852d9626c7e67p6,
              0x1.7c0a741d4da0bp6, -0x1.383564065419dp5);
    r = fused(0.5 * r, fused(-(x * r), r, 1), r);
    if (RH_RARELY(!is_positive_normal(x)))
        r = 1 / SQRT(x);
    return r;
}
#endif

real OCML(hypot)(real x, real y)
{
    real a = ABS(x), b = ABS(y), large = pick(a > b, a, b), small = pick(a > b, b, a);
    real result = SQRT(fused(large, large, small * small));
    if (RH_RARELY(!((result > EITHER(0x1p-50f, 0x1p-480)) & (result < INF)))) {
        const real step = EITHER(0x1p100f, 0x1p600);
        real down = pick(large > 1, 1 / step, step), up = pick(large > 1, step, 1 / step);
        result = SQRT(fused(large * down, large * down, small * down * (small * down))) * up;
        result = pick((a == INF) | (b == INF), INF, result);
    }
    return result;
}
