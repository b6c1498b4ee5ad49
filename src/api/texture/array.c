/* Arrays and mipmapped arrays. */
#include "core/memory/array.h"

#include "api/api.h"

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind)
{
    return (hipChannelFormatDesc){x, y, z, w, kind};
}

hipError_t hipMalloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format, hipExtent extent, unsigned int flags)
{
    struct rh_device *device;
    hipError_t err = array && format ? rh_device_current(&device) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_array_create(device, &(struct rh_array_shape){*format, extent, flags}, array));
}

hipError_t hipMallocArray(hipArray_t *array, const hipChannelFormatDesc *format, size_t width, size_t height,
                          unsigned int flags)
{
    return hipMalloc3DArray(array, format, make_hipExtent(width, height, 0), flags);
}

static struct rh_array_shape shape_of(const HIP_ARRAY3D_DESCRIPTOR *descriptor)
{
    if (!descriptor)
        return (struct rh_array_shape){0};
    return (struct rh_array_shape){rh_format_from_driver(descriptor->Format, descriptor->NumChannels),
                                   {descriptor->Width, descriptor->Height, descriptor->Depth},
                                   descriptor->Flags};
}

hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *descriptor)
{
    struct rh_array_shape shape = shape_of(descriptor);
    return hipMalloc3DArray(array, &shape.format, shape.extent, shape.flags);
}

hipError_t hipArrayCreate(hipArray_t *array, const HIP_ARRAY_DESCRIPTOR *descriptor)
{
    if (!descriptor)
        return rh_result(hipErrorInvalidValue);
    hipChannelFormatDesc format = rh_format_from_driver(descriptor->Format, descriptor->NumChannels);
    return hipMallocArray(array, &format, descriptor->Width, descriptor->Height, hipArrayDefault);
}

hipError_t hipFreeArray(hipArray_t array)
{
    hipError_t err = rh_current_device_wait();
    return rh_result(err ? err : rh_array_destroy(array));
}

hipError_t hipArrayDestroy(hipArray_t array)
{
    return hipFreeArray(array);
}

hipError_t hipArrayGetInfo(hipChannelFormatDesc *format, hipExtent *extent, unsigned int *flags, hipArray_t array)
{
    const struct rh_array *found = rh_array_get(array);
    if (!found)
        return rh_result(hipErrorInvalidHandle);
    if (format)
        *format = found->shape.format;
    if (extent)
        *extent = found->shape.extent;
    if (flags)
        *flags = found->shape.flags;
    return rh_result(format || extent || flags ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipGetChannelDesc(hipChannelFormatDesc *format, hipArray_const_t array)
{
    return hipArrayGetInfo(format, NULL, NULL, (hipArray_t)array);
}

hipError_t hipArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR *descriptor, hipArray_t array)
{
    struct rh_array_shape shape;
    hipError_t err = hipArrayGetInfo(&shape.format, &shape.extent, &shape.flags, array);
    return RH_DELIVER(
        err, descriptor,
        ((HIP_ARRAY3D_DESCRIPTOR){shape.extent.width, shape.extent.height, shape.extent.depth,
                                  rh_format_to_driver(&shape.format), rh_format_channels(&shape.format), shape.flags}));
}

hipError_t hipArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR *descriptor, hipArray_t array)
{
    HIP_ARRAY3D_DESCRIPTOR full;
    hipError_t err = hipArray3DGetDescriptor(&full, array);
    return RH_DELIVER(err, descriptor,
                      ((HIP_ARRAY_DESCRIPTOR){full.Width, full.Height, full.Format, full.NumChannels}));
}

hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *mipmap, const hipChannelFormatDesc *format, hipExtent extent,
                                   unsigned int levels, unsigned int flags)
{
    struct rh_device *device;
    hipError_t err = mipmap && format ? rh_device_current(&device) : hipErrorInvalidValue;
    return rh_result(err ? err
                         : rh_mipmap_create(device, &(struct rh_array_shape){*format, extent, flags}, levels, mipmap));
}

hipError_t hipMipmappedArrayCreate(hipMipmappedArray_t *mipmap, HIP_ARRAY3D_DESCRIPTOR *descriptor, unsigned int levels)
{
    struct rh_array_shape shape = shape_of(descriptor);
    return hipMallocMipmappedArray(mipmap, &shape.format, shape.extent, levels, shape.flags);
}

hipError_t hipFreeMipmappedArray(hipMipmappedArray_t mipmap)
{
    hipError_t err = rh_current_device_wait();
    return rh_result(err ? err : rh_mipmap_destroy(mipmap));
}

hipError_t hipMipmappedArrayDestroy(hipMipmappedArray_t mipmap)
{
    return hipFreeMipmappedArray(mipmap);
}

hipError_t hipGetMipmappedArrayLevel(hipArray_t *array, hipMipmappedArray_const_t mipmap, unsigned int level)
{
    const struct rh_mipmap *found = rh_mipmap_get(mipmap);
    hipError_t err = !found ? hipErrorInvalidHandle : level < found->level_count ? hipSuccess : hipErrorInvalidValue;
    return RH_DELIVER(err, array, found->levels[level]->handle);
}

hipError_t hipMipmappedArrayGetLevel(hipArray_t *array, hipMipmappedArray_t mipmap, unsigned int level)
{
    return hipGetMipmappedArrayLevel(array, mipmap, level);
}
