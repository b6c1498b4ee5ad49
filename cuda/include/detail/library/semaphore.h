/* cuda::counting_semaphore, which spins. */
#ifndef ROSEHIP_CUDA_DETAIL_LIBRARY_SEMAPHORE_H
#define ROSEHIP_CUDA_DETAIL_LIBRARY_SEMAPHORE_H

#include "atomic.h"

namespace cuda
{
template <thread_scope Scope, ::std::ptrdiff_t Most = __INT_MAX__> class counting_semaphore
{
    atomic<int, Scope> __count;

public:
    __ROSEHIP_HD constexpr counting_semaphore(::std::ptrdiff_t count = 0) : __count((int)count) {}
    static __ROSEHIP_HD constexpr ::std::ptrdiff_t max() { return Most; }
    __ROSEHIP_HD void release(::std::ptrdiff_t count = 1) { __count.fetch_add((int)count, memory_order_release); }

    __ROSEHIP_HD bool try_acquire()
    {
        int count = __count.load(memory_order_relaxed);
        return count > 0 && __count.compare_exchange_strong(count, count - 1, memory_order_acquire);
    }

    __ROSEHIP_HD void acquire()
    {
        while (!try_acquire())
            __pause();
    }
};
template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std
{
template <::std::ptrdiff_t Most = __INT_MAX__>
using counting_semaphore = cuda::counting_semaphore<thread_scope_system, Most>;
typedef counting_semaphore<1> binary_semaphore;
} // namespace std
} // namespace cuda

#endif
