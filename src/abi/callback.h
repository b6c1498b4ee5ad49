/* The kernels through which the FFT library calls a program's callbacks. Packing adds them to code objects, so their
 * names and their argument are part of the stored format. */
#ifndef RH_ABI_CALLBACK_H
#define RH_ABI_CALLBACK_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { RH_CALLBACK_AXES = 4, RH_CALLBACK_BLOCK = 256, RH_CALLBACK_NAME_SIZE = 64 };

/* Each thread moves one element of `dense`, between there and the callback. */
struct rh_callback_pass {
    void *dense;
    void *buffer, *data;                    /* only the callback uses these */
    uint64_t first, end;                    /* of the elements that this launch moves */
    uint64_t lengths[RH_CALLBACK_AXES - 1]; /* from the fastest axis */
    uint64_t strides[RH_CALLBACK_AXES];     /* which give an element's offset in `buffer` */
};

/* `size` is an element's, and `pointer` is the callback's address as the program sees it. */
static inline void rh_name_callback_kernel(bool stores, unsigned size, uint64_t pointer,
                                           char name[RH_CALLBACK_NAME_SIZE])
{
    snprintf(name, RH_CALLBACK_NAME_SIZE, "__rosehip_fft_%s%u_%" PRIx64, stores ? "store" : "load", size, pointer);
}

#endif
