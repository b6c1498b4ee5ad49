/* What a hipTextureObject_t or hipSurfaceObject_t points to, in device memory. Device code samples it in software on
 * every device. Shipped code reads it, so it has the versions of abi/cpu.h and abi/ptx.h. */
#ifndef RH_DEVLIB_IMAGE_H
#define RH_DEVLIB_IMAGE_H

#include <stdint.h>

#define RH_IMAGE_MAX_LEVELS 18

/* The values of hipChannelFormatKind, hipTextureAddressMode and hipTextureFilterMode. */
enum rh_channel_kind { RH_CHANNEL_SIGNED, RH_CHANNEL_UNSIGNED, RH_CHANNEL_FLOAT };
enum rh_address_mode { RH_ADDRESS_WRAP, RH_ADDRESS_CLAMP, RH_ADDRESS_MIRROR, RH_ADDRESS_BORDER };
enum rh_filter_mode { RH_FILTER_POINT, RH_FILTER_LINEAR };

/* Texel (x, y, z) lies at data + z * slice_pitch + y * row_pitch + x * channels * channel_size. Layers are slices,
 * also in a 1-D image, and a cubemap has six slices for each layer. */
struct rh_image_level {
    void *data;
    uint64_t row_pitch, slice_pitch;
    uint32_t extent[3]; /* in texels; 1 along an axis that the image lacks */
};

/* A surface needs only the format and one level. */
struct rh_image {
    uint32_t kind;         /* enum rh_channel_kind */
    uint32_t channels;     /* 1 to 4 */
    uint32_t channel_size; /* 1, 2 or 4 bytes */
    uint32_t in_words; /* `channels` if they are of 4 bytes, and any is less than 2^31 words from the data; else 0 */

    uint32_t address[3];         /* enum rh_address_mode */
    uint32_t filter, mip_filter; /* enum rh_filter_mode */
    uint32_t normalized_coordinates;
    uint32_t normalized_read; /* hipReadModeNormalizedFloat */
    uint32_t srgb;
    float border[4];
    float mip_bias, mip_min, mip_max;

    uint32_t level_count; /* at least 1; levels past it need not be allocated */
    struct rh_image_level levels[RH_IMAGE_MAX_LEVELS];
};

#endif
