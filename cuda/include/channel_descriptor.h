/* The format of a texture's elements, from their type. */
#ifndef ROSEHIP_CUDA_CHANNEL_DESCRIPTOR_H
#define ROSEHIP_CUDA_CHANNEL_DESCRIPTOR_H

#include "cuda_runtime_api.h"

#if defined(__cplusplus) && !defined(__CUDACC_RTC__)
#include <hip/channel_descriptor.h>

extern "C++" {
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc()
{
    hipChannelFormatDesc desc = hipCreateChannelDesc<T>();
    return {desc.x, desc.y, desc.z, desc.w, (cudaChannelFormatKind)desc.f};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf()
{
    return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf1()
{
    return cudaCreateChannelDescHalf();
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf2()
{
    return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf4()
{
    return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}
}
#endif

#endif
