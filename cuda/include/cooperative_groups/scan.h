/* Prefix sums: HIP's, those over tiles of several warps, and those that start from an atomic and add to it. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_SCAN_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

#ifdef __ROSEHIP_NVCC__
#include <hip/cooperative_groups/hip_scan.h>

namespace cooperative_groups
{
template <unsigned Size, class T, class Operation>
__ROSEHIP_D T __scan_warps(const __warp_group<Size> &group, T value, Operation operation, bool is_inclusive)
{
    T through = inclusive_scan(group.__warp(), value, operation);
    T own = is_inclusive ? through : group.__warp().shfl_up(through, 1);
    return group.__share(through, 31, [&](const T *totals) {
        bool is_empty = !is_inclusive && __rh_lane_id() == 0;
        for (unsigned i = group.thread_rank() / 32; i-- > 0; is_empty = false)
            own = is_empty ? totals[i] : operation(totals[i], own);
        return is_empty ? T{} : own;
    });
}

template <unsigned Size, class Parent, class T, class Operation = plus<T>, __rosehip::enable_if<(Size > 32)> = 0>
__ROSEHIP_D T inclusive_scan(const thread_block_tile<Size, Parent> &group, T value, Operation operation = {})
{
    return __scan_warps(group, value, operation, true);
}

template <unsigned Size, class Parent, class T, class Operation = plus<T>, __rosehip::enable_if<(Size > 32)> = 0>
__ROSEHIP_D T exclusive_scan(const thread_block_tile<Size, Parent> &group, T value, Operation operation = {})
{
    return __scan_warps(group, value, operation, false);
}

/* What the atomic held before the last thread combined it with `last`. */
template <class Group, class Atomic, class T, class Operation>
__ROSEHIP_D T __start_from(const Group &group, Atomic &atomic, T last, Operation operation)
{
    if (group.thread_rank() == group.size() - 1)
        last = __update(atomic, last, operation);
    return group.shfl(last, group.size() - 1);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
__ROSEHIP_D T inclusive_scan_update(const Group &group, Atomic &&atomic, T value, Operation operation = {})
{
    T through = inclusive_scan(group, value, operation);
    return operation(__start_from(group, atomic, through, operation), through);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
__ROSEHIP_D T exclusive_scan_update(const Group &group, Atomic &&atomic, T value, Operation operation = {})
{
    T before = exclusive_scan(group, value, operation);
    T start = __start_from(group, atomic, group.thread_rank() ? operation(before, value) : value, operation);
    return group.thread_rank() ? operation(start, before) : start;
}
} // namespace cooperative_groups
#endif

#endif
