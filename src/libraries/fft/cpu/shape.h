/* What a transform does, and where its data lie. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_FFT_CPU_SHAPE_H
#define RH_LIBRARIES_FFT_CPU_SHAPE_H

#include "libraries/common/view.h"

/* Axes run from the fastest. The last is the batch, and those beyond the rank have a length of 1. */
enum { RH_FFT_AXES = 4, RH_BATCH_AXIS = RH_FFT_AXES - 1 };

#define RH_MOST_POINTS 0x1p48 /* far more than memory holds, and few enough that no size overflows */

struct rh_fft_layout {
    enum rh_number type;
    bool is_planar;               /* real and imaginary parts have an array each */
    int64_t strides[RH_FFT_AXES]; /* in elements */
};

/* If one side is real, the other has only the first half of its first axis, and one more. */
struct rh_fft_shape {
    int rank;
    int64_t lengths[RH_FFT_AXES];
    struct rh_fft_layout in, out;
    double scale;
};

/* One side of a transform that is about to run. Its strides count real numbers, and `im` is NULL if it has only those.
 */
struct rh_fft_data {
    char *re, *im;
    enum rh_number real;
    int64_t lengths[RH_FFT_AXES], strides[RH_FFT_AXES];
};

struct rh_fft_copy {
    struct rh_fft_data to, from;
    double scale;
};

#endif
