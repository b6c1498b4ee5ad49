/* The C++ forms of the API, which take typed pointers, kernels and variables. Part of hip_runtime_api.h. */
#ifndef ROSEHIP_API_OVERLOADS_H
#define ROSEHIP_API_OVERLOADS_H

#include <hip/hip_runtime_api.h>

extern "C++" {

#ifndef __HIP_DISABLE_CPP_FUNCTIONS__
template <class T> inline hipError_t hipMalloc(T **ptr, size_t size)
{
    return hipMalloc((void **)ptr, size);
}

template <class T> inline hipError_t hipMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height)
{
    return hipMallocPitch((void **)ptr, pitch, width, height);
}

template <class T> inline hipError_t hipHostMalloc(T **ptr, size_t size, unsigned int flags = hipHostMallocDefault)
{
    return hipHostMalloc((void **)ptr, size, flags);
}

template <class T> inline hipError_t hipHostAlloc(T **ptr, size_t size, unsigned int flags = hipHostAllocDefault)
{
    return hipHostAlloc((void **)ptr, size, flags);
}

template <class T> inline hipError_t hipMallocManaged(T **ptr, size_t size, unsigned int flags = hipMemAttachGlobal)
{
    return hipMallocManaged((void **)ptr, size, flags);
}
#endif

template <class T> inline hipError_t hipMallocAsync(T **ptr, size_t size, hipStream_t stream)
{
    return hipMallocAsync((void **)ptr, size, stream);
}

template <class T> inline hipError_t hipMallocAsync(T **ptr, size_t size, hipMemPool_t pool, hipStream_t stream)
{
    return hipMallocFromPoolAsync((void **)ptr, size, pool, stream);
}

template <class T> inline hipError_t hipMallocFromPoolAsync(T **ptr, size_t size, hipMemPool_t pool, hipStream_t stream)
{
    return hipMallocFromPoolAsync((void **)ptr, size, pool, stream);
}

template <class T> inline hipError_t hipGetSymbolAddress(void **ptr, const T &symbol)
{
    return hipGetSymbolAddress(ptr, (const void *)__builtin_addressof(symbol));
}

template <class T> inline hipError_t hipGetSymbolSize(size_t *size, const T &symbol)
{
    return hipGetSymbolSize(size, (const void *)__builtin_addressof(symbol));
}

template <class T>
inline hipError_t hipMemcpyToSymbol(const T &symbol, const void *src, size_t size, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice)
{
    return hipMemcpyToSymbol((const void *)__builtin_addressof(symbol), src, size, offset, kind);
}

template <class T>
inline hipError_t hipMemcpyToSymbolAsync(const T &symbol, const void *src, size_t size, size_t offset,
                                         hipMemcpyKind kind, hipStream_t stream = nullptr)
{
    return hipMemcpyToSymbolAsync((const void *)__builtin_addressof(symbol), src, size, offset, kind, stream);
}

template <class T>
inline hipError_t hipMemcpyFromSymbol(void *dst, const T &symbol, size_t size, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost)
{
    return hipMemcpyFromSymbol(dst, (const void *)__builtin_addressof(symbol), size, offset, kind);
}

template <class T>
inline hipError_t hipMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                           hipStream_t stream = nullptr)
{
    return hipMemcpyFromSymbolAsync(dst, (const void *)__builtin_addressof(symbol), size, offset, kind, stream);
}

template <class Kernel>
inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel kernel, int blockSize,
                                                               size_t sharedBytes)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize, sharedBytes);
}

template <class Kernel>
inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, Kernel kernel, int blockSize,
                                                                        size_t sharedBytes, unsigned int flags)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, blockSize, sharedBytes,
                                                                 flags);
}

template <class Kernel>
inline hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, Kernel kernel, int blocks,
                                                           int blockSize)
{
    return hipOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks, blockSize);
}

template <class Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, Kernel kernel,
                                                    size_t sharedBytes = 0, int blockSizeLimit = 0)
{
    return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void *)kernel, sharedBytes, blockSizeLimit);
}

template <class Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, Kernel kernel,
                                                             size_t sharedBytes = 0, int blockSizeLimit = 0,
                                                             unsigned int = 0)
{
    return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void *)kernel, sharedBytes, blockSizeLimit);
}

/* Tries the largest block, then every whole number of warps below it, and keeps the one with most threads resident. */
template <class SharedBytes, class Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize, Kernel kernel,
                                                                         SharedBytes sharedBytesOf,
                                                                         int blockSizeLimit = 0, unsigned int flags = 0)
{
    const void *function = (const void *)kernel;
    if (!gridSize || !blockSize || !function || blockSizeLimit < 0)
        return hipErrorInvalidValue;
    int device = 0, best = 0;
    hipDeviceProp_t properties;
    hipFuncAttributes attributes;
    hipError_t err;
    if ((err = hipGetDevice(&device)) || (err = hipGetDeviceProperties(&properties, device)) ||
        (err = hipFuncGetAttributes(&attributes, function)))
        return err;
    int size = attributes.maxThreadsPerBlock;
    if (blockSizeLimit && blockSizeLimit < size)
        size = blockSizeLimit;
    *gridSize = *blockSize = 0;
    for (; size > 0; size = (size - 1) / properties.warpSize * properties.warpSize) {
        int blocks = 0;
        err =
            hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, size, sharedBytesOf(size), flags);
        if (err != hipSuccess)
            return err;
        if (blocks * size > best) {
            best = blocks * size;
            *blockSize = size;
            *gridSize = blocks * properties.multiProcessorCount;
        }
    }
    return hipSuccess;
}

template <class SharedBytes, class Kernel>
inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize, Kernel kernel,
                                                                SharedBytes sharedBytesOf, int blockSizeLimit = 0)
{
    return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel, sharedBytesOf,
                                                                  blockSizeLimit);
}

template <class Kernel>
inline hipError_t hipLaunchCooperativeKernel(Kernel kernel, dim3 grid, dim3 block, void **args,
                                             unsigned int sharedBytes, hipStream_t stream)
{
    return hipLaunchCooperativeKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class Kernel = void>
inline hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams *launches, unsigned int count,
                                                        unsigned int flags = 0)
{
    return hipLaunchCooperativeKernelMultiDevice(launches, (int)count, flags);
}

template <class Kernel = void>
inline hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams *launches, unsigned int count,
                                                     unsigned int flags = 0)
{
    return hipExtLaunchMultiKernelMultiDevice(launches, (int)count, flags);
}

template <class... Parameters, class... Arguments>
inline hipError_t hipLaunchKernelEx(const hipLaunchConfig_t *config, void (*kernel)(Parameters...),
                                    Arguments &&...arguments)
{
    return [&](Parameters... converted) {
        void *pointers[] = {(void *)__builtin_addressof(converted)..., nullptr};
        return hipLaunchKernelExC(config, (const void *)kernel, pointers);
    }(static_cast<Arguments &&>(arguments)...);
}

#ifndef __ROSEHIP_CUDA
template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTexture(size_t *offset, const texture<T, Type, Mode> &tex, const void *ptr,
                                 const hipChannelFormatDesc &desc, size_t size = UINT_MAX)
{
    return hipBindTexture(offset, &tex, ptr, &desc, size);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTexture(size_t *offset, const texture<T, Type, Mode> &tex, const void *ptr,
                                 size_t size = UINT_MAX)
{
    return hipBindTexture(offset, &tex, ptr, &tex.channelDesc, size);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTexture2D(size_t *offset, const texture<T, Type, Mode> &tex, const void *ptr,
                                   const hipChannelFormatDesc &desc, size_t width, size_t height, size_t pitch)
{
    return hipBindTexture2D(offset, &tex, ptr, &desc, width, height, pitch);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTexture2D(size_t *offset, const texture<T, Type, Mode> &tex, const void *ptr, size_t width,
                                   size_t height, size_t pitch)
{
    return hipBindTexture2D(offset, &tex, ptr, &tex.channelDesc, width, height, pitch);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTextureToArray(const texture<T, Type, Mode> &tex, hipArray_const_t array,
                                        const hipChannelFormatDesc &desc)
{
    return hipBindTextureToArray(&tex, array, &desc);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTextureToArray(const texture<T, Type, Mode> &tex, hipArray_const_t array)
{
    hipChannelFormatDesc desc;
    hipError_t err = hipGetChannelDesc(&desc, array);
    return err == hipSuccess ? hipBindTextureToArray(&tex, array, &desc) : err;
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTextureToMipmappedArray(const texture<T, Type, Mode> &tex, hipMipmappedArray_const_t mipmap,
                                                 const hipChannelFormatDesc &desc)
{
    return hipBindTextureToMipmappedArray(&tex, mipmap, &desc);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipBindTextureToMipmappedArray(const texture<T, Type, Mode> &tex, hipMipmappedArray_const_t mipmap)
{
    return hipBindTextureToMipmappedArray(&tex, mipmap, mipmap ? &mipmap->desc : nullptr);
}

template <class T, int Type, hipTextureReadMode Mode>
inline hipError_t hipUnbindTexture(const texture<T, Type, Mode> &tex)
{
    return hipUnbindTexture(&tex);
}
#endif
}

#endif
