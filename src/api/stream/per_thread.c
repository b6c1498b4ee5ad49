/* The forms in which a null stream means the calling thread's own. */
#include "api/api.h"
#include "api/memory/transfer.h"

hipError_t hipMemcpy_spt(void *dst, const void *src, size_t size, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_1d(dst, src, size, kind), hipStreamPerThread);
}

hipError_t hipMemcpyAsync_spt(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpyAsync(dst, src, size, kind, rh_per_thread(stream));
}

hipError_t hipMemcpyToSymbol_spt(const void *symbol, const void *src, size_t size, size_t offset, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_to_symbol(symbol, src, size, offset, kind), hipStreamPerThread);
}

hipError_t hipMemcpyToSymbolAsync_spt(const void *symbol, const void *src, size_t size, size_t offset,
                                      hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpyToSymbolAsync(symbol, src, size, offset, kind, rh_per_thread(stream));
}

hipError_t hipMemcpyFromSymbol_spt(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_from_symbol(dst, symbol, size, offset, kind), hipStreamPerThread);
}

hipError_t hipMemcpyFromSymbolAsync_spt(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                        hipStream_t stream)
{
    return hipMemcpyFromSymbolAsync(dst, symbol, size, offset, kind, rh_per_thread(stream));
}

hipError_t hipMemcpy2D_spt(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                           hipMemcpyKind kind)
{
    return rh_transfer_sync(
        rh_copy_2d(rh_pitched_place(dst, dstPitch), rh_pitched_place(src, srcPitch), width, height, kind),
        hipStreamPerThread);
}

hipError_t hipMemcpy2DAsync_spt(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                                size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpy2DAsync(dst, dstPitch, src, srcPitch, width, height, kind, rh_per_thread(stream));
}

hipError_t hipMemcpy2DToArray_spt(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch, size_t width,
                                  size_t height, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_2d(rh_array_place(dst, x, y), rh_pitched_place(src, srcPitch), width, height, kind),
                            hipStreamPerThread);
}

hipError_t hipMemcpy2DToArrayAsync_spt(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch,
                                       size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpy2DToArrayAsync(dst, x, y, src, srcPitch, width, height, kind, rh_per_thread(stream));
}

hipError_t hipMemcpy2DFromArray_spt(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y, size_t width,
                                    size_t height, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_2d(rh_pitched_place(dst, dstPitch), rh_array_place(src, x, y), width, height, kind),
                            hipStreamPerThread);
}

hipError_t hipMemcpy2DFromArrayAsync_spt(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y,
                                         size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    return hipMemcpy2DFromArrayAsync(dst, dstPitch, src, x, y, width, height, kind, rh_per_thread(stream));
}

hipError_t hipMemcpyFromArray_spt(void *dst, hipArray_const_t src, size_t x, size_t y, size_t size, hipMemcpyKind kind)
{
    return rh_transfer_sync(rh_copy_run(rh_pitched_place(dst, 0), rh_array_place(src, x, y), size, kind, false),
                            hipStreamPerThread);
}

hipError_t hipMemcpy3D_spt(const hipMemcpy3DParms *copy)
{
    return rh_transfer_sync(rh_copy_3d(copy), hipStreamPerThread);
}

hipError_t hipMemcpy3DAsync_spt(const hipMemcpy3DParms *copy, hipStream_t stream)
{
    return hipMemcpy3DAsync(copy, rh_per_thread(stream));
}

hipError_t hipMemset_spt(void *dst, int value, size_t size)
{
    return rh_transfer_sync(rh_fill_1d(dst, (uint32_t)value, 1, size), hipStreamPerThread);
}

hipError_t hipMemsetAsync_spt(void *dst, int value, size_t size, hipStream_t stream)
{
    return hipMemsetAsync(dst, value, size, rh_per_thread(stream));
}

hipError_t hipMemset2D_spt(void *dst, size_t pitch, int value, size_t width, size_t height)
{
    return rh_transfer_sync(rh_fill_2d(dst, pitch, (uint32_t)value, 1, width, height), hipStreamPerThread);
}

hipError_t hipMemset2DAsync_spt(void *dst, size_t pitch, int value, size_t width, size_t height, hipStream_t stream)
{
    return hipMemset2DAsync(dst, pitch, value, width, height, rh_per_thread(stream));
}

hipError_t hipMemset3D_spt(hipPitchedPtr dst, int value, hipExtent extent)
{
    return rh_transfer_sync(rh_fill_3d(dst, value, extent), hipStreamPerThread);
}

hipError_t hipMemset3DAsync_spt(hipPitchedPtr dst, int value, hipExtent extent, hipStream_t stream)
{
    return hipMemset3DAsync(dst, value, extent, rh_per_thread(stream));
}

hipError_t hipEventRecord_spt(hipEvent_t event, hipStream_t stream)
{
    return hipEventRecord(event, rh_per_thread(stream));
}

hipError_t hipLaunchKernel_spt(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes,
                               hipStream_t stream)
{
    return hipLaunchKernel(kernel, grid, block, args, sharedBytes, rh_per_thread(stream));
}

hipError_t hipLaunchCooperativeKernel_spt(const void *kernel, dim3 grid, dim3 block, void **args, uint32_t sharedBytes,
                                          hipStream_t stream)
{
    return hipLaunchCooperativeKernel(kernel, grid, block, args, sharedBytes, rh_per_thread(stream));
}

hipError_t hipLaunchHostFunc_spt(hipStream_t stream, hipHostFn_t function, void *userData)
{
    return hipLaunchHostFunc(rh_per_thread(stream), function, userData);
}

hipError_t hipStreamAddCallback_spt(hipStream_t stream, hipStreamCallback_t callback, void *userData,
                                    unsigned int flags)
{
    return hipStreamAddCallback(rh_per_thread(stream), callback, userData, flags);
}

hipError_t hipStreamGetFlags_spt(hipStream_t stream, unsigned int *flags)
{
    return hipStreamGetFlags(rh_per_thread(stream), flags);
}

hipError_t hipStreamGetPriority_spt(hipStream_t stream, int *priority)
{
    return hipStreamGetPriority(rh_per_thread(stream), priority);
}

hipError_t hipStreamQuery_spt(hipStream_t stream)
{
    return hipStreamQuery(rh_per_thread(stream));
}

hipError_t hipStreamSynchronize_spt(hipStream_t stream)
{
    return hipStreamSynchronize(rh_per_thread(stream));
}

hipError_t hipStreamWaitEvent_spt(hipStream_t stream, hipEvent_t event, unsigned int flags)
{
    return hipStreamWaitEvent(rh_per_thread(stream), event, flags);
}
