/* The format of a texture's elements. */
#ifndef HIP_INCLUDE_HIP_CHANNEL_DESCRIPTOR_H
#define HIP_INCLUDE_HIP_CHANNEL_DESCRIPTOR_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_CHANNEL_DESCRIPTOR_H

#include <hip/api/base.h>
#include <hip/driver_types.h>
#include <hip/hip_vector_types.h>

__ROSEHIP_API_BEGIN

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind);

__ROSEHIP_API_END

#ifdef __cplusplus
extern "C++" {
namespace __rosehip
{
inline hipChannelFormatDesc channels(int count, int bits, hipChannelFormatKind kind)
{
    return {count > 0 ? bits : 0, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

template <class Scalar> bool is_signed_channel(Scalar)
{
    return Scalar(-1) < Scalar(1);
}

/* Even where plain char is unsigned, as on AArch64. */
inline bool is_signed_channel(char)
{
    return true;
}

/* Channels are numbers of up to 32 bits; a vector is known by its member x. */
template <class Scalar> hipChannelFormatDesc channels_of(size_t size)
{
    if (sizeof(Scalar) > 4)
        return channels(0, 0, hipChannelFormatKindNone);
    return channels((int)(size / sizeof(Scalar)), 8 * (int)sizeof(Scalar),
                    Scalar(0.5) > Scalar(0)       ? hipChannelFormatKindFloat
                    : is_signed_channel(Scalar()) ? hipChannelFormatKindSigned
                                                  : hipChannelFormatKindUnsigned);
}

template <class T> auto describe(int) -> decltype(+T().x, hipChannelFormatDesc())
{
    return channels_of<decltype(T().x)>(sizeof(T));
}

template <class T, char (*)[__is_class(T) || __is_union(T) ? -1 : 1] = nullptr> hipChannelFormatDesc describe(long)
{
    return channels_of<T>(sizeof(T));
}

template <class T> hipChannelFormatDesc describe(...)
{
    return channels(0, 0, hipChannelFormatKindNone);
}
} // namespace __rosehip

template <class T> hipChannelFormatDesc hipCreateChannelDesc() noexcept
{
    return __rosehip::describe<T>(0);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf()
{
    return __rosehip::channels(1, 16, hipChannelFormatKindFloat);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf1()
{
    return __rosehip::channels(1, 16, hipChannelFormatKindFloat);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf2()
{
    return __rosehip::channels(2, 16, hipChannelFormatKindFloat);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf4()
{
    return __rosehip::channels(4, 16, hipChannelFormatKindFloat);
}
}
#endif

#endif
