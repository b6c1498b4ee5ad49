/* Copies to shared memory that may be asynchronous. Here each is done at once, so there is nothing to wait for. */
#ifndef ROSEHIP_CUDA_PIPELINE_PRIMITIVES_H
#define ROSEHIP_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_awbarrier_primitives.h"

#ifdef __ROSEHIP_NVCC__
/* `size` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are not read. */
__ROSEHIP_D void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0)
{
    if (zeros) {
        for (size_t i = 0; i < size; i++)
            ((char *)to)[i] = i < size - zeros ? ((const char *)from)[i] : 0;
    } else if (size == 16) {
        cuda::__copy(0, 1, to, from, cuda::aligned_size_t<16>(16));
    } else if (size == 8) {
        cuda::__copy(0, 1, to, from, cuda::aligned_size_t<8>(8));
    } else {
        cuda::__copy(0, 1, to, from, cuda::aligned_size_t<4>(4));
    }
}

__ROSEHIP_D void __pipeline_commit() {}
__ROSEHIP_D void __pipeline_wait_prior(size_t) {}
__ROSEHIP_D void __pipeline_arrive_on(__mbarrier_t *) {}
#endif

#endif
