/* Any routine of BLAS, as one of a few operations on views. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_BLAS_PLAN_H
#define RH_LIBRARIES_BLAS_PLAN_H

#include "libraries/common/view.h"

enum rh_blas_operation {
    RH_COMBINE,        /* d = alpha a + beta c */
    RH_MULTIPLY,       /* d = alpha a b + beta c */
    RH_SOLVE,          /* d = alpha inverse(a) d */
    RH_SWAP,           /* c and d */
    RH_ROTATE,         /* c and d, with the cosine alpha and the sine beta */
    RH_TRANSFORM,      /* c and d, by rotm's parameters: those of b, or else `parameters` */
    RH_MAKE_ROTATION,  /* rotg's a, b, c and s */
    RH_MAKE_TRANSFORM, /* rotmg's d1, d2, x1 and y1, and `extra` */
    /* These reduce a, and for the first b too, to one number in d. */
    RH_DOT,
    RH_SUM,
    RH_NORM,
    RH_LARGEST,
    RH_SMALLEST,
};

enum { RH_TRANSFORM_SIZE = 5 };

/* An operand whose factor is zero is not read. Only what d stores is written. */
struct rh_blas_plan {
    struct rh_view a, b, c, d;
    struct rh_array extra; /* for RH_COMBINE, a word for each item: unless that is 0, the item is left alone */
    struct rh_scalar alpha, beta;
    double parameters[RH_TRANSFORM_SIZE];
    int64_t batch;
    enum rh_blas_operation operation;
    enum rh_number compute;
    bool adds_mirror; /* alpha a b is added twice, the second time mirrored as d is */
};

enum { RH_TILE = 16 }; /* a block has a thread for each element of a square tile */

RH_SHARED int64_t rh_tiles_in(int64_t length)
{
    return (length + RH_TILE - 1) / RH_TILE;
}

/* What a run of a vector reduces to. */
struct rh_blas_partial {
    double re, im;
    int64_t index;
};

struct rh_blas_reduction {
    struct rh_blas_plan plan;
    const struct rh_blas_partial *from; /* NULL at first, when the vectors are read */
    struct rh_blas_partial *to;         /* NULL at last, when the result is written */
    int64_t length, runs;               /* of each item */
};

/* Lists the addresses of a strided batch. */
struct rh_blas_listing {
    struct rh_array array;
    void **list;
    int64_t batch;
};

#endif
