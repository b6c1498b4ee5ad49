/* A block's cuda::barrier, with an interface in the style of C. */
#ifndef ROSEHIP_CUDA_AWBARRIER_PRIMITIVES_H
#define ROSEHIP_CUDA_AWBARRIER_PRIMITIVES_H

#include "detail/library/barrier.h"

#ifdef __ROSEHIP_NVCC__
typedef uint64_t __mbarrier_t, __mbarrier_token_t;

#define __ROSEHIP_BARRIER(Result, name, parameters, ...)                                                               \
    __ROSEHIP_D Result __mbarrier_##name parameters                                                                    \
    {                                                                                                                  \
        auto *self = (cuda::barrier<cuda::thread_scope_block> *)barrier;                                               \
        return __VA_ARGS__;                                                                                            \
    }
__ROSEHIP_BARRIER(void, init, (__mbarrier_t * barrier, uint32_t count), init(self, count))
__ROSEHIP_BARRIER(void, inval, (__mbarrier_t * barrier), (void)self)
__ROSEHIP_BARRIER(__mbarrier_token_t, arrive, (__mbarrier_t * barrier), self->arrive())
__ROSEHIP_BARRIER(__mbarrier_token_t, arrive_and_drop, (__mbarrier_t * barrier), self->__drop())
__ROSEHIP_BARRIER(bool, test_wait, (__mbarrier_t * barrier, __mbarrier_token_t token), self->__has_ended(token))
__ROSEHIP_BARRIER(bool, try_wait, (__mbarrier_t * barrier, __mbarrier_token_t token, uint32_t),
                  self->__has_ended(token))
__ROSEHIP_BARRIER(bool, test_wait_parity, (__mbarrier_t * barrier, bool parity), (self->__phase() & 1) != parity)
__ROSEHIP_BARRIER(bool, try_wait_parity, (__mbarrier_t * barrier, bool parity, uint32_t),
                  (self->__phase() & 1) != parity)
#undef __ROSEHIP_BARRIER

__ROSEHIP_D uint32_t __mbarrier_maximum_count()
{
    return cuda::barrier<cuda::thread_scope_block>::max();
}
#endif

#endif
