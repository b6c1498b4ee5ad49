/* Texture and surface objects. Each is the address of a struct rh_image in device memory. */
#ifndef RH_CORE_MEMORY_TEXTURE_H
#define RH_CORE_MEMORY_TEXTURE_H

#include "core/device/device.h"

struct rh_texture_source {
    hipResourceDesc resource;
    hipTextureDesc sampling;
    hipResourceViewDesc view;
    bool has_view, is_surface;
};

hipError_t rh_texture_create(struct rh_device *device, const struct rh_texture_source *source, void **object);
/* What the object was made from; false if there is no such object. */
bool rh_texture_describe(const void *object, struct rh_texture_source *source);
/* No queued work uses it. False if there is no such object. */
bool rh_texture_destroy(void *object);

/* How the driver's functions spell these three settings. */
static inline unsigned rh_sampling_flags(hipTextureReadMode read_mode, bool normalized_coordinates, bool srgb)
{
    return (read_mode == hipReadModeElementType ? HIP_TRSF_READ_AS_INTEGER : 0) |
           (normalized_coordinates ? HIP_TRSF_NORMALIZED_COORDINATES : 0) | (srgb ? HIP_TRSF_SRGB : 0);
}

void rh_textures_reset(struct rh_device *device);

#endif
