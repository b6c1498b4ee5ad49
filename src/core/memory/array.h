/* Arrays and mipmapped arrays: device memory with a format and a shape. Rows have no padding. */
#ifndef RH_CORE_MEMORY_ARRAY_H
#define RH_CORE_MEMORY_ARRAY_H

#include "core/base/range.h"
#include "core/device/device.h"
#include "devlib/image.h"

/* As the program gave it: an axis that the array lacks is 0, and layers are its depth. */
struct rh_array_shape {
    hipChannelFormatDesc format;
    hipExtent extent;
    unsigned flags;
};

struct rh_array {
    hipArray_t handle;
    struct rh_device *device;
    struct rh_array_shape shape;
    size_t texel_size;
    struct rh_extent bytes;
    void *data;
    size_t row_pitch, slice_pitch;
    bool is_level; /* its mipmapped array frees it */
};

struct rh_mipmap {
    struct rh_range range;
    hipMipmappedArray description; /* the handle points here, and programs may read it */
    unsigned level_count;
    struct rh_array *levels[RH_IMAGE_MAX_LEVELS];
    struct rh_mipmap *link;
};

/* 0 if no texture can have that format. */
unsigned rh_format_channels(const hipChannelFormatDesc *format);
size_t rh_format_texel_size(const hipChannelFormatDesc *format);
/* Between the runtime's spelling and the driver's. A bad one gives a format without channels. */
hipChannelFormatDesc rh_format_from_driver(hipArray_Format element, unsigned channels);
hipArray_Format rh_format_to_driver(const hipChannelFormatDesc *format);

hipError_t rh_array_create(struct rh_device *device, const struct rh_array_shape *shape, hipArray_t *handle);
/* NULL for a bad handle. */
struct rh_array *rh_array_get(hipArray_const_t handle);
/* No queued work uses what these destroy. */
hipError_t rh_array_destroy(hipArray_t handle);

hipError_t rh_mipmap_create(struct rh_device *device, const struct rh_array_shape *shape, unsigned levels,
                            hipMipmappedArray_t *handle);
struct rh_mipmap *rh_mipmap_get(hipMipmappedArray_const_t handle);
hipError_t rh_mipmap_destroy(hipMipmappedArray_t handle);

void rh_arrays_reset(struct rh_device *device);

#endif
