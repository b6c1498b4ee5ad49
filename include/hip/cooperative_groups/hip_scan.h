/* Prefix sums over a tile or a coalesced group, by Hillis and Steele's doubling. */
#ifndef ROSEHIP_COOPERATIVE_GROUPS_HIP_SCAN_H
#define ROSEHIP_COOPERATIVE_GROUPS_HIP_SCAN_H

#include <hip/hip_cooperative_groups.h>

#ifdef __HIP__
namespace cooperative_groups
{
template <class Group, class T, class Operation = plus<T>>
__ROSEHIP_D T inclusive_scan(const Group &group, T value, Operation operation = {})
{
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance)
            value = operation(earlier, value);
    }
    return value;
}

template <class Group, class T, class Operation = plus<T>>
__ROSEHIP_D T exclusive_scan(const Group &group, T value, Operation operation = {})
{
    T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() ? earlier : T{};
}
} // namespace cooperative_groups
#endif

#endif
