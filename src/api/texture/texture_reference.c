/* Texture references. A bound one holds a texture object, which is copied into the device's variable. */
#include "api/api.h"
#include "core/memory/array.h"
#include "core/memory/memory.h"
#include "core/memory/texture.h"
#include "core/memory/transfer.h"
#include "core/module/registry.h"
#include "util/macros.h"

static hipError_t find_variable(const textureReference *reference, struct rh_device **device, char **variable)
{
    size_t size;
    hipError_t err = reference ? rh_device_current(device) : hipErrorInvalidValue;
    if (err || (err = rh_registry_variable(reference, *device, (void **)variable, &size)))
        return err;
    return size == sizeof *reference ? hipSuccess : hipErrorInvalidSymbol;
}

static hipTextureDesc sampling_of(const textureReference *reference)
{
    return (hipTextureDesc){
        .addressMode = {reference->addressMode[0], reference->addressMode[1], reference->addressMode[2]},
        .filterMode = reference->filterMode,
        .readMode = reference->readMode,
        .sRGB = reference->sRGB,
        .normalizedCoords = reference->normalized,
        .maxAnisotropy = reference->maxAnisotropy,
        .mipmapFilterMode = reference->mipmapFilterMode,
        .mipmapLevelBias = reference->mipmapLevelBias,
        .minMipmapLevelClamp = reference->minMipmapLevelClamp,
        .maxMipmapLevelClamp = reference->maxMipmapLevelClamp,
    };
}

/* A null resource unbinds. Kernels that are already queued keep the old binding, since this waits for them. */
static hipError_t bind(const textureReference *reference, const hipResourceDesc *resource)
{
    struct rh_device *device;
    char *variable;
    void *object = NULL;
    hipError_t err = find_variable(reference, &device, &variable);
    if (err || (err = rh_current_device_wait()))
        return rh_result(err);
    if (resource &&
        (err = rh_texture_create(
             device, &(struct rh_texture_source){*resource, sampling_of(reference), .has_view = false}, &object)))
        return rh_result(err);
    /* Each device has a variable, and so an object, of its own. */
    char *field = variable + offsetof(textureReference, textureObject);
    void *previous;
    if (!(err = rh_transfer_now(device, &previous, field, sizeof previous)))
        err = rh_transfer_now(device, field, &object, sizeof object);
    rh_texture_destroy(err ? object : previous);
    if (!err)
        ((textureReference *)reference)->textureObject = object;
    return rh_result(err);
}

/* A texture starts at an aligned address. The program adds the rest to its coordinates, if it asked for it. */
static hipError_t align(const void **ptr, size_t *offset, size_t *slack)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    *slack = err ? 0 : (uintptr_t)*ptr % device->info.properties.textureAlignment;
    *ptr = (const char *)*ptr - *slack;
    if (offset)
        *offset = *slack;
    return !err && *slack && !offset ? hipErrorInvalidValue : err;
}

hipError_t hipBindTexture(size_t *offset, const textureReference *reference, const void *ptr,
                          const hipChannelFormatDesc *format, size_t size)
{
    struct rh_allocation allocation;
    size_t slack;
    if (!format || !rh_memory_find(ptr, &allocation))
        return rh_result(hipErrorInvalidValue);
    if (size == UINT_MAX)
        size = allocation.range.size - (size_t)((const char *)ptr - allocation.range.start);
    hipError_t err = size > PTRDIFF_MAX ? hipErrorInvalidValue : align(&ptr, offset, &slack);
    if (err)
        return rh_result(err);
    return bind(reference, &(hipResourceDesc){hipResourceTypeLinear, {.linear = {(void *)ptr, *format, size + slack}}});
}

hipError_t hipBindTexture2D(size_t *offset, const textureReference *reference, const void *ptr,
                            const hipChannelFormatDesc *format, size_t width, size_t height, size_t pitch)
{
    size_t slack;
    hipError_t err = format && rh_format_channels(format) ? align(&ptr, offset, &slack) : hipErrorInvalidValue;
    if (err)
        return rh_result(err);
    width += slack / rh_format_texel_size(format);
    return bind(reference,
                &(hipResourceDesc){hipResourceTypePitch2D, {.pitch2D = {(void *)ptr, *format, width, height, pitch}}});
}

hipError_t hipBindTextureToArray(const textureReference *reference, hipArray_const_t array,
                                 const hipChannelFormatDesc *format)
{
    if (!format)
        return rh_result(hipErrorInvalidValue);
    return bind(reference, &(hipResourceDesc){hipResourceTypeArray, {.array = {(hipArray_t)array}}});
}

hipError_t hipBindTextureToMipmappedArray(const textureReference *reference, hipMipmappedArray_const_t mipmap,
                                          const hipChannelFormatDesc *format)
{
    if (!format)
        return rh_result(hipErrorInvalidValue);
    return bind(reference,
                &(hipResourceDesc){hipResourceTypeMipmappedArray, {.mipmap = {(hipMipmappedArray_t)mipmap}}});
}

hipError_t hipUnbindTexture(const textureReference *reference)
{
    return bind(reference, NULL);
}

hipError_t hipGetTextureReference(const textureReference **reference, const void *symbol)
{
    struct rh_device *device;
    char *variable;
    return RH_DELIVER(find_variable(symbol, &device, &variable), reference, symbol);
}

static hipError_t find_binding(const textureReference *reference, struct rh_texture_source *source)
{
    return reference && rh_texture_describe(reference->textureObject, source) ? hipSuccess : hipErrorInvalidValue;
}

/* As on AMD's platform, only the function that binds reports an offset. */
hipError_t hipGetTextureAlignmentOffset(size_t *offset, const textureReference *reference)
{
    return RH_DELIVER(reference ? hipSuccess : hipErrorInvalidValue, offset, 0);
}

static hipChannelFormatDesc format_of(const textureReference *reference)
{
    return reference->numChannels ? rh_format_from_driver(reference->format, (unsigned)reference->numChannels)
                                  : reference->channelDesc;
}

hipError_t hipTexRefSetAddress(size_t *offset, textureReference *reference, hipDeviceptr_t ptr, size_t size)
{
    if (!reference)
        return rh_result(hipErrorInvalidValue);
    hipChannelFormatDesc format = format_of(reference);
    return hipBindTexture(offset, reference, ptr, &format, size);
}

hipError_t hipTexRefSetAddress2D(textureReference *reference, const HIP_ARRAY_DESCRIPTOR *descriptor,
                                 hipDeviceptr_t ptr, size_t pitch)
{
    if (!descriptor)
        return rh_result(hipErrorInvalidValue);
    hipChannelFormatDesc format = rh_format_from_driver(descriptor->Format, descriptor->NumChannels);
    return hipBindTexture2D(NULL, reference, ptr, &format, descriptor->Width, descriptor->Height, pitch);
}

hipError_t hipTexRefSetArray(textureReference *reference, hipArray_const_t array, unsigned int flags)
{
    return hipBindTextureToArray(reference, array,
                                 flags == HIP_TRSA_OVERRIDE_FORMAT ? &(hipChannelFormatDesc){0} : NULL);
}

hipError_t hipTexRefSetMipmappedArray(textureReference *reference, hipMipmappedArray *mipmap, unsigned int flags)
{
    return hipBindTextureToMipmappedArray(reference, mipmap,
                                          flags == HIP_TRSA_OVERRIDE_FORMAT ? &(hipChannelFormatDesc){0} : NULL);
}

hipError_t hipTexRefGetAddress(hipDeviceptr_t *ptr, const textureReference *reference)
{
    struct rh_texture_source source;
    bool found = !find_binding(reference, &source) && source.resource.resType >= hipResourceTypeLinear;
    return RH_DELIVER(found ? hipSuccess : hipErrorInvalidValue, ptr, source.resource.res.linear.devPtr);
}

hipError_t hipTexRefGetArray(hipArray_t *array, const textureReference *reference)
{
    struct rh_texture_source source;
    bool found = !find_binding(reference, &source) && source.resource.resType == hipResourceTypeArray;
    return RH_DELIVER(found ? hipSuccess : hipErrorInvalidValue, array, source.resource.res.array.array);
}

hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t *mipmap, const textureReference *reference)
{
    struct rh_texture_source source;
    bool found = !find_binding(reference, &source) && source.resource.resType == hipResourceTypeMipmappedArray;
    return RH_DELIVER(found ? hipSuccess : hipErrorInvalidValue, mipmap, source.resource.res.mipmap.mipmap);
}

/* What is set after binding takes effect too. */
static hipError_t refresh(const textureReference *reference)
{
    struct rh_texture_source source;
    return find_binding(reference, &source) ? rh_result(hipSuccess) : bind(reference, &source.resource);
}

static hipError_t check(bool valid)
{
    return valid ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipTexRefSetAddressMode(textureReference *reference, int axis, hipTextureAddressMode mode)
{
    if (!reference || (unsigned)axis > 2 || (unsigned)mode > hipAddressModeBorder)
        return rh_result(hipErrorInvalidValue);
    reference->addressMode[axis] = mode;
    return refresh(reference);
}

hipError_t hipTexRefGetAddressMode(hipTextureAddressMode *mode, const textureReference *reference, int axis)
{
    return RH_DELIVER(check(reference && (unsigned)axis <= 2), mode, reference->addressMode[axis]);
}

hipError_t hipTexRefSetFilterMode(textureReference *reference, hipTextureFilterMode mode)
{
    if (!reference || (unsigned)mode > hipFilterModeLinear)
        return rh_result(hipErrorInvalidValue);
    reference->filterMode = mode;
    return refresh(reference);
}

hipError_t hipTexRefGetFilterMode(hipTextureFilterMode *mode, const textureReference *reference)
{
    return RH_DELIVER(check(reference), mode, reference->filterMode);
}

hipError_t hipTexRefSetFlags(textureReference *reference, unsigned int flags)
{
    if (!reference)
        return rh_result(hipErrorInvalidValue);
    reference->readMode = flags & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType : hipReadModeNormalizedFloat;
    reference->normalized = (flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
    reference->sRGB = (flags & HIP_TRSF_SRGB) != 0;
    return refresh(reference);
}

hipError_t hipTexRefGetFlags(unsigned int *flags, const textureReference *reference)
{
    return RH_DELIVER(check(reference), flags,
                      rh_sampling_flags(reference->readMode, reference->normalized, reference->sRGB));
}

hipError_t hipTexRefSetFormat(textureReference *reference, hipArray_Format element, int channels)
{
    hipChannelFormatDesc format = rh_format_from_driver(element, (unsigned)channels);
    if (!reference || !rh_format_channels(&format))
        return rh_result(hipErrorInvalidValue);
    reference->format = element;
    reference->numChannels = channels;
    struct rh_texture_source source;
    if (find_binding(reference, &source) || source.resource.resType != hipResourceTypeLinear)
        return rh_result(hipSuccess);
    source.resource.res.linear.desc = format;
    return bind(reference, &source.resource);
}

hipError_t hipTexRefGetFormat(hipArray_Format *element, int *channels, const textureReference *reference)
{
    if (!element || !channels || !reference)
        return rh_result(hipErrorInvalidValue);
    hipChannelFormatDesc format = format_of(reference);
    *element = rh_format_to_driver(&format);
    *channels = (int)rh_format_channels(&format);
    return rh_result(hipSuccess);
}

hipError_t hipTexRefSetMaxAnisotropy(textureReference *reference, unsigned int anisotropy)
{
    if (!reference)
        return rh_result(hipErrorInvalidValue);
    reference->maxAnisotropy = anisotropy;
    return refresh(reference);
}

hipError_t hipTexRefGetMaxAnisotropy(int *anisotropy, const textureReference *reference)
{
    return RH_DELIVER(check(reference), anisotropy, (int)reference->maxAnisotropy);
}

hipError_t hipTexRefSetMipmapFilterMode(textureReference *reference, hipTextureFilterMode mode)
{
    if (!reference || (unsigned)mode > hipFilterModeLinear)
        return rh_result(hipErrorInvalidValue);
    reference->mipmapFilterMode = mode;
    return refresh(reference);
}

hipError_t hipTexRefGetMipmapFilterMode(hipTextureFilterMode *mode, const textureReference *reference)
{
    return RH_DELIVER(check(reference), mode, reference->mipmapFilterMode);
}

hipError_t hipTexRefSetMipmapLevelBias(textureReference *reference, float bias)
{
    if (!reference)
        return rh_result(hipErrorInvalidValue);
    reference->mipmapLevelBias = bias;
    return refresh(reference);
}

hipError_t hipTexRefGetMipmapLevelBias(float *bias, const textureReference *reference)
{
    return RH_DELIVER(check(reference), bias, reference->mipmapLevelBias);
}

hipError_t hipTexRefSetMipmapLevelClamp(textureReference *reference, float least, float greatest)
{
    if (!reference)
        return rh_result(hipErrorInvalidValue);
    reference->minMipmapLevelClamp = least;
    reference->maxMipmapLevelClamp = greatest;
    return refresh(reference);
}

hipError_t hipTexRefGetMipmapLevelClamp(float *least, float *greatest, const textureReference *reference)
{
    if (!least || !greatest || !reference)
        return rh_result(hipErrorInvalidValue);
    *least = reference->minMipmapLevelClamp;
    *greatest = reference->maxMipmapLevelClamp;
    return rh_result(hipSuccess);
}
