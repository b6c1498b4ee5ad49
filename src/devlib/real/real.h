/* The maths of the targets that have no vendor's library. The files of this folder, and of a target's own `real`, are
 * compiled twice: for floats, and with RH_DOUBLE for doubles. Those here are straight-line code that is inlined and
 * vectorised. There are no tables, since a gather costs more than a longer polynomial, and hardly any calls, since each
 * spills every vector register. They use no approximate instruction, so CPUs agree. */
#ifndef RH_DEVLIB_REAL_REAL_H
#define RH_DEVLIB_REAL_REAL_H

#include "devlib/math/math.h"

#ifdef RH_DOUBLE
typedef double real;
typedef uint64_t word;
#define EITHER(for_float, for_double) (for_double)
#define OCML(name) __ocml_##name##_f64
#define OWN(name) __rh_##name##_f64
#define C_SUFFIX ""
#else
typedef float real;
typedef uint32_t word;
#define EITHER(for_float, for_double) (for_float)
#define OCML(name) __ocml_##name##_f32
#define OWN(name) __rh_##name##_f32
#define C_SUFFIX "f"
#endif

#define FRACTION_BITS EITHER(23, 52)
#define EXPONENT_BIAS EITHER(127, 1023)
#define SIGN_BIT EITHER(31, 63)
#define LEAST_NORMAL EITHER(0x1p-126f, 0x1p-1022)
/* Adding it rounds a number to an integer, and leaves that integer in the sum's low bits. */
#define ROUNDER EITHER(0x1.8p23f, 0x1.8p52)

/* A constant with _LOW beside it is the sum of the two. */
#define LN_2 EITHER(0x1.62e430p-1f, 0x1.62e42fefa39efp-1)
#define LN_2_LOW EITHER(-0x1.05c610p-29f, 0x1.abc9e3b39803fp-56)
#define LOG2_E EITHER(0x1.715476p+0f, 0x1.71547652b82fep+0)
#define HALF_PI EITHER(0x1.921fb6p+0f, 0x1.921fb54442d18p+0)
#define HALF_PI_LOW EITHER(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)

/* A sum that is kept to more than a real's precision. */
struct pair {
    real high, low;
};

RH_INLINE word bits_of(real x)
{
    return __builtin_bit_cast(word, x);
}

RH_INLINE real real_of(word bits)
{
    return __builtin_bit_cast(real, bits);
}

RH_INLINE real fused(real a, real b, real c)
{
    return FMA(a, b, c);
}

/* Computes both sides, where ?: would be a branch. The bundler knows it by name. */
RH_INLINE real pick(bool condition, real yes, real no)
{
    return condition ? yes : no;
}

/* Negates `x` if the sign bit of `bits` is set. */
RH_INLINE real flip(real x, word bits)
{
    return real_of(bits_of(x) ^ (bits & (word)1 << SIGN_BIT));
}

RH_INLINE bool is_positive_normal(real x)
{
    return bits_of(x) - bits_of(LEAST_NORMAL) < bits_of(INF) - bits_of(LEAST_NORMAL);
}

/* Marks the definition of a step that a target may replace. The bundler inlines it everywhere and drops it. */
#define STEP __attribute__((always_inline))

/* For a divisor far from the ends of the range. A target may round it the wrong way near a tie. */
real OWN(quotient)(real dividend, real divisor);
/* The square root. A target may be off by 1 ULP, and take a denormal for zero. */
real OWN(root)(real x);

/* c0 + x * (c1 + ...), for up to 24 coefficients, none of them zero. */
#define POLY(x, ...) polynomial(x, (coefficients){__VA_ARGS__})
typedef real coefficients __attribute__((vector_size(32 * sizeof(real))));

RH_INLINE real one_step(real sum, real x, coefficients c, int i)
{
    return pick(c[i + 1] == 0, c[i], fused(sum, x, c[i]));
}

RH_INLINE real four_steps(real sum, real x, coefficients c, int last)
{
    sum = one_step(one_step(sum, x, c, last + 3), x, c, last + 2);
    return one_step(one_step(sum, x, c, last + 1), x, c, last);
}

/* Horner's rule, with no loop left for the vectoriser. Forms with shorter chains are no faster: a value is several
 * vectors already, and they need more registers. */
RH_INLINE real polynomial(real x, coefficients c)
{
    real sum = four_steps(four_steps(four_steps(0, x, c, 20), x, c, 16), x, c, 12);
    return four_steps(four_steps(four_steps(sum, x, c, 8), x, c, 4), x, c, 0);
}

#endif
