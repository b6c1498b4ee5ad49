/* Texture and surface objects, in the runtime's spelling and in the driver's. */
#include "core/memory/texture.h"

#include "api/api.h"
#include "core/memory/array.h"

static hipError_t create(const struct rh_texture_source *source, void **object)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return rh_result(err ? err : rh_texture_create(device, source, object));
}

static hipError_t describe(const void *object, bool is_surface, struct rh_texture_source *source)
{
    return rh_texture_describe(object, source) && source->is_surface == is_surface ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t destroy(void *object, bool is_surface)
{
    struct rh_texture_source source;
    hipError_t err = object ? describe(object, is_surface, &source) : hipSuccess;
    if (object && !err && !(err = rh_current_device_wait()))
        rh_texture_destroy(object);
    return rh_result(err);
}

hipError_t hipCreateTextureObject(hipTextureObject_t *object, const hipResourceDesc *resource,
                                  const hipTextureDesc *sampling, const hipResourceViewDesc *view)
{
    if (!object || !resource || !sampling)
        return rh_result(hipErrorInvalidValue);
    struct rh_texture_source source = {.resource = *resource, .sampling = *sampling, .has_view = view};
    if (view)
        source.view = *view;
    return create(&source, (void **)object);
}

hipError_t hipDestroyTextureObject(hipTextureObject_t object)
{
    return destroy(object, false);
}

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *object, const hipResourceDesc *resource)
{
    if (!object || !resource || resource->resType != hipResourceTypeArray)
        return rh_result(hipErrorInvalidValue);
    return create(&(struct rh_texture_source){.resource = *resource, .is_surface = true}, (void **)object);
}

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t object)
{
    return destroy(object, true);
}

hipError_t hipGetTextureObjectResourceDesc(hipResourceDesc *resource, hipTextureObject_t object)
{
    struct rh_texture_source source;
    return RH_DELIVER(describe(object, false, &source), resource, source.resource);
}

hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc *sampling, hipTextureObject_t object)
{
    struct rh_texture_source source;
    return RH_DELIVER(describe(object, false, &source), sampling, source.sampling);
}

hipError_t hipGetTextureObjectResourceViewDesc(hipResourceViewDesc *view, hipTextureObject_t object)
{
    struct rh_texture_source source;
    return RH_DELIVER(describe(object, false, &source), view, source.view);
}

/* The two spellings number their enumerations alike. */
static hipResourceDesc resource_from_driver(const HIP_RESOURCE_DESC *from)
{
    hipResourceDesc to = {.resType = (hipResourceType)from->resType};
    if (to.resType == hipResourceTypeLinear) {
        to.res.linear.devPtr = from->res.linear.devPtr;
        to.res.linear.desc = rh_format_from_driver(from->res.linear.format, from->res.linear.numChannels);
        to.res.linear.sizeInBytes = from->res.linear.sizeInBytes;
    } else if (to.resType == hipResourceTypePitch2D) {
        to.res.pitch2D.devPtr = from->res.pitch2D.devPtr;
        to.res.pitch2D.desc = rh_format_from_driver(from->res.pitch2D.format, from->res.pitch2D.numChannels);
        to.res.pitch2D.width = from->res.pitch2D.width;
        to.res.pitch2D.height = from->res.pitch2D.height;
        to.res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
    } else {
        to.res.array.array = from->res.array.hArray; /* a mipmapped array lies in the same place */
    }
    return to;
}

static HIP_RESOURCE_DESC resource_to_driver(const hipResourceDesc *from)
{
    HIP_RESOURCE_DESC to = {.resType = (HIPresourcetype)from->resType};
    if (from->resType == hipResourceTypeLinear) {
        to.res.linear.devPtr = from->res.linear.devPtr;
        to.res.linear.format = rh_format_to_driver(&from->res.linear.desc);
        to.res.linear.numChannels = rh_format_channels(&from->res.linear.desc);
        to.res.linear.sizeInBytes = from->res.linear.sizeInBytes;
    } else if (from->resType == hipResourceTypePitch2D) {
        to.res.pitch2D.devPtr = from->res.pitch2D.devPtr;
        to.res.pitch2D.format = rh_format_to_driver(&from->res.pitch2D.desc);
        to.res.pitch2D.numChannels = rh_format_channels(&from->res.pitch2D.desc);
        to.res.pitch2D.width = from->res.pitch2D.width;
        to.res.pitch2D.height = from->res.pitch2D.height;
        to.res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
    } else {
        to.res.array.hArray = from->res.array.array;
    }
    return to;
}

static hipTextureDesc sampling_from_driver(const HIP_TEXTURE_DESC *from)
{
    hipTextureDesc to = {
        .filterMode = (hipTextureFilterMode)from->filterMode,
        .readMode = from->flags & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType : hipReadModeNormalizedFloat,
        .sRGB = (from->flags & HIP_TRSF_SRGB) != 0,
        .normalizedCoords = (from->flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0,
        .maxAnisotropy = from->maxAnisotropy,
        .mipmapFilterMode = (hipTextureFilterMode)from->mipmapFilterMode,
        .mipmapLevelBias = from->mipmapLevelBias,
        .minMipmapLevelClamp = from->minMipmapLevelClamp,
        .maxMipmapLevelClamp = from->maxMipmapLevelClamp,
    };
    memcpy(to.addressMode, from->addressMode, sizeof to.addressMode);
    memcpy(to.borderColor, from->borderColor, sizeof to.borderColor);
    return to;
}

static HIP_TEXTURE_DESC sampling_to_driver(const hipTextureDesc *from)
{
    HIP_TEXTURE_DESC to = {
        .filterMode = (HIPfilter_mode)from->filterMode,
        .flags = rh_sampling_flags(from->readMode, from->normalizedCoords, from->sRGB),
        .maxAnisotropy = from->maxAnisotropy,
        .mipmapFilterMode = (HIPfilter_mode)from->mipmapFilterMode,
        .mipmapLevelBias = from->mipmapLevelBias,
        .minMipmapLevelClamp = from->minMipmapLevelClamp,
        .maxMipmapLevelClamp = from->maxMipmapLevelClamp,
    };
    memcpy(to.addressMode, from->addressMode, sizeof to.addressMode);
    memcpy(to.borderColor, from->borderColor, sizeof to.borderColor);
    return to;
}

/* The driver's view is the runtime's, and then reserved words. */
hipError_t hipTexObjectCreate(hipTextureObject_t *object, const HIP_RESOURCE_DESC *resource,
                              const HIP_TEXTURE_DESC *sampling, const HIP_RESOURCE_VIEW_DESC *view)
{
    if (!object || !resource || !sampling)
        return rh_result(hipErrorInvalidValue);
    struct rh_texture_source source = {resource_from_driver(resource), sampling_from_driver(sampling),
                                       .has_view = view};
    if (view)
        memcpy(&source.view, view, sizeof source.view);
    return create(&source, (void **)object);
}

hipError_t hipTexObjectDestroy(hipTextureObject_t object)
{
    return hipDestroyTextureObject(object);
}

hipError_t hipTexObjectGetResourceDesc(HIP_RESOURCE_DESC *resource, hipTextureObject_t object)
{
    struct rh_texture_source source;
    return RH_DELIVER(describe(object, false, &source), resource, resource_to_driver(&source.resource));
}

hipError_t hipTexObjectGetTextureDesc(HIP_TEXTURE_DESC *sampling, hipTextureObject_t object)
{
    struct rh_texture_source source;
    return RH_DELIVER(describe(object, false, &source), sampling, sampling_to_driver(&source.sampling));
}

hipError_t hipTexObjectGetResourceViewDesc(HIP_RESOURCE_VIEW_DESC *view, hipTextureObject_t object)
{
    struct rh_texture_source source;
    HIP_RESOURCE_VIEW_DESC converted = {0};
    hipError_t err = describe(object, false, &source);
    if (!err)
        memcpy(&converted, &source.view, sizeof source.view);
    return RH_DELIVER(err, view, converted);
}
