/* A copy that a group's threads share. Each has done its part when it returns, and sees the others' after a sync. */
#ifndef ROSEHIP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define ROSEHIP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include <hip/hip_cooperative_groups.h>

#ifdef __HIP__
namespace __rosehip
{
template <class Unit>
__ROSEHIP_D void copy_share(unsigned rank, unsigned size, void *to, const void *from, size_t count)
{
    typedef Unit __attribute__((may_alias)) any;
    for (size_t i = rank; i < count; i += size)
        static_cast<any *>(to)[i] = static_cast<const any *>(from)[i];
}
} // namespace __rosehip

namespace cooperative_groups
{
template <class Group, class T, class Size>
__ROSEHIP_D void memcpy_async(const Group &group, T *to, const T *from, const Size &bytes)
{
    unsigned rank = group.thread_rank(), size = group.size();
    size_t all = bytes, whole = ((size_t)to | (size_t)from) % 4 ? 0 : all / 4 * 4;
    __rosehip::copy_share<unsigned>(rank, size, to, from, whole / 4);
    __rosehip::copy_share<char>(rank, size, (char *)to + whole, (const char *)from + whole, all - whole);
}

/* Copies as many elements as both have. */
template <class Group, class T, class ToCount, class FromCount>
__ROSEHIP_D void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                              const FromCount &from_count)
{
    memcpy_async(group, to, from, min(size_t(to_count), size_t(from_count)) * sizeof(T));
}

template <class Group> __ROSEHIP_D void wait(const Group &group)
{
    group.sync();
}

template <unsigned Stage, class Group> __ROSEHIP_D void wait_prior(const Group &group)
{
    group.sync();
}
} // namespace cooperative_groups
#endif

#endif
