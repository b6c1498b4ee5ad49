/* Defines the two engines for vectors of BYTES bytes. */
#include <complex.h>
#include <string.h>

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define OWN(name) JOIN(name##_, REAL)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

/* SHUFFLE picks, for each lane j, the element place(j, detail) of two vectors laid end to end. */
#define PLACES_2(place, j, detail) place((j), detail), place((j) + 1, detail)
#define PLACES_4(place, j, detail) PLACES_2(place, j, detail), PLACES_2(place, (j) + 2, detail)
#define PLACES_8(place, j, detail) PLACES_4(place, j, detail), PLACES_4(place, (j) + 4, detail)
#define PLACES_16(place, j, detail) PLACES_8(place, j, detail), PLACES_8(place, (j) + 8, detail)
#ifdef __clang__
#define SHUFFLE(a, b, place, detail) __builtin_shufflevector(a, b, JOIN(PLACES_, LANES)(place, 0, detail))
#else
#define SHUFFLE(a, b, place, detail) __builtin_shuffle(a, b, (OWN(places)){JOIN(PLACES_, LANES)(place, 0, detail)})
#endif
#define PARTS(j, part) (2 * (j) + (part))
#define PARTS_BACKWARDS(j, part) (2 * (LANES - 1 - (j)) + (part))
#define PAIRS(j, half) ((j) % 2 * LANES + (half) * LANES / 2 + (j) / 2)
#define PAIRS_BACKWARDS(j, half) ((j) % 2 * LANES + LANES - 1 - (half) * LANES / 2 - (j) / 2)
#define LOW_BLOCKS(j, size) ((j) & (size) ? LANES + (j) - (size) : (j))
#define HIGH_BLOCKS(j, size) ((j) & (size) ? LANES + (j) : ((j) + (size)) % LANES)

typedef int32_t places_float __attribute__((vector_size(BYTES)));
typedef int64_t places_double __attribute__((vector_size(BYTES)));

#define FLOATS_IN_16 4
#define FLOATS_IN_32 8
#define FLOATS_IN_64 16
#define DOUBLES_IN_16 2
#define DOUBLES_IN_32 4
#define DOUBLES_IN_64 8

#define REAL float
#define LANES JOIN(FLOATS_IN_, BYTES)
#include "libraries/fft/cpu/engine.h"
#undef REAL
#undef LANES

#define REAL double
#define LANES JOIN(DOUBLES_IN_, BYTES)
#include "libraries/fft/cpu/engine.h"

const struct rh_fft_engine JOIN(rh_fft_engines_, BYTES)[] = {
    {RH_F32, BYTES / sizeof(float), transform_float, pointwise_float},
    {RH_F64, BYTES / sizeof(double), transform_double, pointwise_double},
};
