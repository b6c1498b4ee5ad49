/* cooperative_groups::reduce, which the main header has too, and the forms that leave their result in memory. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_REDUCE_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __ROSEHIP_NVCC__
#include "../detail/library/atomic.h"

namespace cooperative_groups
{
/* Combines a cuda::atomic or atomic_ref with a value, and gives what it held before. */
template <class Atomic, class T, class Operation> __ROSEHIP_D T __update(Atomic &atomic, T value, Operation operation)
{
    T before = atomic.load(cuda::memory_order_relaxed);
    while (!atomic.compare_exchange_weak(before, operation(before, value), cuda::memory_order_relaxed))
        continue;
    return before;
}

#define __ROSEHIP_UPDATE(name, functor, ...)                                                                           \
    template <class Atomic, class T> __ROSEHIP_D T __update(Atomic &atomic, T value, functor<T>)                       \
    {                                                                                                                  \
        return atomic.fetch_##name(value, cuda::memory_order_relaxed);                                                 \
    }
__ROSEHIP_EACH_REDUCTION(__ROSEHIP_UPDATE)
#undef __ROSEHIP_UPDATE

template <class Group, class Atomic, class T, class Operation>
__ROSEHIP_D void reduce_update_async(const Group &group, Atomic &&atomic, T value, Operation operation)
{
    value = reduce(group, value, operation);
    if (group.thread_rank() == 0)
        __update(atomic, value, operation);
}

template <class Group, class Atomic, class T, class Operation>
__ROSEHIP_D auto reduce_store_async(const Group &group, Atomic &&atomic, T value, Operation operation)
    -> decltype(atomic.store(value))
{
    value = reduce(group, value, operation);
    if (group.thread_rank() == 0)
        atomic.store(value, cuda::memory_order_relaxed);
}

template <class Group, class T, class Operation>
__ROSEHIP_D void reduce_store_async(const Group &group, T *to, __rosehip::same_as<T> value, Operation operation)
{
    value = reduce(group, value, operation);
    if (group.thread_rank() == 0)
        *to = value;
}
} // namespace cooperative_groups
#endif

#endif
