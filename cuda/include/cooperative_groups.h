/* Cooperative groups: HIP's, and tiles of several warps. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_H
#define _COOPERATIVE_GROUPS_H_

#include "detail/kernel_language.h"

#ifdef __ROSEHIP_NVCC__
#include <hip/hip_cooperative_groups.h>

namespace cooperative_groups
{
/* A tile of whole warps, which meet at a counter in shared memory. Each tile of each size has its own. */
template <unsigned Size> class __warp_group
{
    unsigned __parent_size;

    static __ROSEHIP_D unsigned *__counters()
    {
        __shared__ unsigned counters[1024 / Size];
        return counters;
    }

public:
    static constexpr unsigned __warps = Size / 32;

    /* All of the parent's threads make their tiles together. */
    template <class Parent> __ROSEHIP_D explicit __warp_group(const Parent &parent) : __parent_size(parent.size())
    {
        parent.sync();
        if (thread_rank() == 0)
            __counters()[thread_block::thread_rank() / Size] = 0;
        parent.sync();
    }

    static __ROSEHIP_D constexpr unsigned size() { return Size; }
    static __ROSEHIP_D constexpr unsigned num_threads() { return Size; }
    static __ROSEHIP_D unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    __ROSEHIP_D unsigned meta_group_size() const { return (__parent_size + Size - 1) / Size; }
    __ROSEHIP_D unsigned meta_group_rank() const { return thread_block::thread_rank() / Size % meta_group_size(); }
    static __ROSEHIP_D thread_block_tile<32> __warp() { return thread_block_tile<32>(this_thread_block()); }

    static __ROSEHIP_D void sync()
    {
        unsigned *counter = __counters() + thread_block::thread_rank() / Size;
        /* One lane waits for its warp, which needs no independent progress. */
        __rh_warp_sync(0xffffffff);
        if (__rh_lane_id() == 0) {
            unsigned round = __scoped_atomic_fetch_add(counter, 32, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_WRKGRP) / Size;
            while (__scoped_atomic_load_n(counter, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP) / Size == round)
                __rh_yield();
        }
        __rh_warp_sync(0xffffffff);
    }

    /* Gives `use` the value that lane `lane` of each of the tile's warps has. */
    template <class T, class Use> static __ROSEHIP_D T __share(T value, unsigned lane, Use use)
    {
        __shared__ __align__(alignof(T)) char slots[32 * sizeof(T)];
        T *values = (T *)slots + thread_block::thread_rank() / Size * __warps;
        if (__rh_lane_id() == lane)
            __builtin_memcpy((void *)(values + thread_rank() / 32), (const void *)&value, sizeof value);
        sync();
        T result = use((const T *)values);
        sync();
        return result;
    }

    /* Every thread names the same rank. */
    template <class T> static __ROSEHIP_D T shfl(T value, unsigned rank)
    {
        return __share(value, rank % 32, [=](const T *values) { return values[rank % Size / 32]; });
    }

    template <class T, class Operation> static __ROSEHIP_D T __reduce(T value, Operation operation)
    {
        return __share(reduce(__warp(), value, operation), 0, [&](const T *values) {
            T total = values[0];
            for (unsigned i = 1; i < __warps; i++)
                total = operation(total, values[i]);
            return total;
        });
    }

    static __ROSEHIP_D int any(int predicate) { return __reduce(int(predicate != 0), bit_or<int>()); }
    static __ROSEHIP_D int all(int predicate) { return !any(!predicate); }
};

#define __ROSEHIP_WARP_GROUP(Size)                                                                                     \
    template <class Parent> class thread_block_tile<Size, Parent> : public __warp_group<Size>                          \
    {                                                                                                                  \
    public:                                                                                                            \
        __ROSEHIP_D explicit thread_block_tile(const __warp_group<Size> &group) : __warp_group<Size>(group) {}         \
        template <class Other>                                                                                         \
        __ROSEHIP_D thread_block_tile(const thread_block_tile<Size, Other> &other)                                     \
            : __warp_group<Size>(static_cast<const __warp_group<Size> &>(other))                                       \
        {                                                                                                              \
        }                                                                                                              \
    };
__ROSEHIP_WARP_GROUP(64)
__ROSEHIP_WARP_GROUP(128)
__ROSEHIP_WARP_GROUP(256)
__ROSEHIP_WARP_GROUP(512)
__ROSEHIP_WARP_GROUP(1024)
#undef __ROSEHIP_WARP_GROUP

template <unsigned Size, __rosehip::enable_if<(Size > 32)> = 0>
__ROSEHIP_D thread_block_tile<Size, thread_block> tiled_partition(const thread_block &parent)
{
    return thread_block_tile<Size, thread_block>(__warp_group<Size>(parent));
}

template <unsigned Size, unsigned Whole, class Parent, __rosehip::enable_if<(Size > 32 && Size <= Whole)> = 0>
__ROSEHIP_D thread_block_tile<Size, thread_block_tile<Whole, Parent>>
tiled_partition(const thread_block_tile<Whole, Parent> &parent)
{
    return thread_block_tile<Size, thread_block_tile<Whole, Parent>>(__warp_group<Size>(parent));
}

template <unsigned Size, unsigned Whole, class Parent, __rosehip::enable_if<(Size <= 32 && Whole > 32), long> = 0>
__ROSEHIP_D thread_block_tile<Size, thread_block_tile<Whole, Parent>>
tiled_partition(const thread_block_tile<Whole, Parent> &parent)
{
    return thread_block_tile<Size, thread_block_tile<Whole, Parent>>(
        thread_group(thread_group::__kind::lanes, Whole, parent.thread_rank()));
}

/* Tiles bring their own shared memory, and need none of this. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {
};

template <unsigned MaxBlockSize> __ROSEHIP_D thread_block this_thread_block(block_tile_memory<MaxBlockSize> &)
{
    return this_thread_block();
}

template <unsigned Size, class T, class Operation>
__ROSEHIP_D T reduce(const __warp_group<Size> &group, T value, Operation operation)
{
    return group.__reduce(value, operation);
}

template <class Group> __ROSEHIP_D void synchronize(const Group &group)
{
    group.sync();
}

template <class Group, class Function, class... Arguments>
__ROSEHIP_D void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__ROSEHIP_D auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) ->
    typename __hip_internal::remove_cvref<decltype(function(static_cast<Arguments &&>(arguments)...))>::type
{
    typename __hip_internal::remove_cvref<decltype(function(static_cast<Arguments &&>(arguments)...))>::type result{};
    if (group.thread_rank() == 0)
        result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

class __attribute__((unavailable("clusters of blocks are not supported"))) cluster_group
{
};
__device__ cluster_group this_cluster() __attribute__((unavailable("clusters of blocks are not supported")));
} // namespace cooperative_groups
#endif

#endif
