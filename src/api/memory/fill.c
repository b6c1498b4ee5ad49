/* Fills. */
#include "api/memory/transfer.h"

hipError_t hipMemset(void *dst, int value, size_t size)
{
    return rh_transfer_sync(rh_fill_1d(dst, (uint32_t)value, 1, size), NULL);
}

hipError_t hipMemsetAsync(void *dst, int value, size_t size, hipStream_t stream)
{
    return rh_transfer_async(rh_fill_1d(dst, (uint32_t)value, 1, size), stream);
}

hipError_t hipMemsetD8(hipDeviceptr_t dst, unsigned char value, size_t count)
{
    return rh_transfer_sync(rh_fill_1d(dst, value, 1, count), NULL);
}

hipError_t hipMemsetD8Async(hipDeviceptr_t dst, unsigned char value, size_t count, hipStream_t stream)
{
    return rh_transfer_async(rh_fill_1d(dst, value, 1, count), stream);
}

hipError_t hipMemsetD16(hipDeviceptr_t dst, unsigned short value, size_t count)
{
    return rh_transfer_sync(rh_fill_1d(dst, value, 2, count), NULL);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t dst, unsigned short value, size_t count, hipStream_t stream)
{
    return rh_transfer_async(rh_fill_1d(dst, value, 2, count), stream);
}

hipError_t hipMemsetD32(hipDeviceptr_t dst, int value, size_t count)
{
    return rh_transfer_sync(rh_fill_1d(dst, (uint32_t)value, 4, count), NULL);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t dst, int value, size_t count, hipStream_t stream)
{
    return rh_transfer_async(rh_fill_1d(dst, (uint32_t)value, 4, count), stream);
}

hipError_t hipMemset2D(void *dst, size_t pitch, int value, size_t width, size_t height)
{
    return rh_transfer_sync(rh_fill_2d(dst, pitch, (uint32_t)value, 1, width, height), NULL);
}

hipError_t hipMemset2DAsync(void *dst, size_t pitch, int value, size_t width, size_t height, hipStream_t stream)
{
    return rh_transfer_async(rh_fill_2d(dst, pitch, (uint32_t)value, 1, width, height), stream);
}

hipError_t hipMemsetD2D8(hipDeviceptr_t dst, size_t pitch, unsigned char value, size_t width, size_t height)
{
    return rh_transfer_sync(rh_fill_2d(dst, pitch, value, 1, width, height), NULL);
}

hipError_t hipMemsetD2D8Async(hipDeviceptr_t dst, size_t pitch, unsigned char value, size_t width, size_t height,
                              hipStream_t stream)
{
    return rh_transfer_async(rh_fill_2d(dst, pitch, value, 1, width, height), stream);
}

hipError_t hipMemsetD2D16(hipDeviceptr_t dst, size_t pitch, unsigned short value, size_t width, size_t height)
{
    return rh_transfer_sync(rh_fill_2d(dst, pitch, value, 2, width, height), NULL);
}

hipError_t hipMemsetD2D16Async(hipDeviceptr_t dst, size_t pitch, unsigned short value, size_t width, size_t height,
                               hipStream_t stream)
{
    return rh_transfer_async(rh_fill_2d(dst, pitch, value, 2, width, height), stream);
}

hipError_t hipMemsetD2D32(hipDeviceptr_t dst, size_t pitch, unsigned int value, size_t width, size_t height)
{
    return rh_transfer_sync(rh_fill_2d(dst, pitch, value, 4, width, height), NULL);
}

hipError_t hipMemsetD2D32Async(hipDeviceptr_t dst, size_t pitch, unsigned int value, size_t width, size_t height,
                               hipStream_t stream)
{
    return rh_transfer_async(rh_fill_2d(dst, pitch, value, 4, width, height), stream);
}

hipError_t hipMemset3D(hipPitchedPtr dst, int value, hipExtent extent)
{
    return rh_transfer_sync(rh_fill_3d(dst, value, extent), NULL);
}

hipError_t hipMemset3DAsync(hipPitchedPtr dst, int value, hipExtent extent, hipStream_t stream)
{
    return rh_transfer_async(rh_fill_3d(dst, value, extent), stream);
}
