/* Samples the images of image.h by the rules of the CUDA programming guide's appendix on texture fetching, which
 * AMD's GPUs share. A descriptor is nearly always the same for a whole warp, so branches on it cost little; loops over
 * taps and levels keep one copy of the code that reads a texel. */
#include "devlib/image.h"
#include "devlib/math/math.h"

/* Other shapes are their number of axes. */
#define CUBEMAP 4
/* Values of hipSurfaceBoundaryMode. */
enum { BOUNDARY_ZERO, BOUNDARY_TRAP, BOUNDARY_CLAMP };

/* Each channel is the bits of a float, or of an integer if the image is read as integers. */
struct texel {
    uint32_t x, y, z, w;
};

struct point {
    float x, y, z;
    int32_t slice; /* added to z's texel */
};

RH_INLINE bool gives_floats(const struct rh_image *image)
{
    return image->kind == RH_CHANNEL_FLOAT || (image->normalized_read && image->channel_size < 4);
}

/* u^2.4 is u^2 * (1 + d)^1.6, where 1 + d is u's fourth root; that leaves little for a polynomial to fit. */
RH_INLINE float from_srgb(float x)
{
    float u = (x + 0.055f) / 1.055f, d = SQRT(SQRT(u)) - 1;
    return x <= 0.04045f ? x / 12.92f
                         : u * u *
                               POLY7(d, 1.0f, 1.60000005f, 0.480008396f, -0.063792095f, 0.0242353992f, -0.00374391767f,
                                     0.017183163f);
}

/* Every format is read as the aligned word that holds the channel, so there is one gather for all of them. */
RH_INLINE uint32_t read_channel(const struct rh_image *image, const uint8_t *texel, uint32_t channel)
{
    if (channel >= image->channels)
        return 0;
    const uint8_t *address = texel + channel * image->channel_size;
    uint32_t bits = *(const uint32_t *)(address - ((uintptr_t)address & 3));
    if (image->channel_size == 4)
        return bits;
    bits >>= 8 * (uint32_t)((uintptr_t)address & 3);
    if (image->kind == RH_CHANNEL_FLOAT)
        return bits_of_float(__builtin_bit_cast(_Float16, (uint16_t)bits));

    uint32_t spare = 32 - 8 * image->channel_size, is_signed = image->kind == RH_CHANNEL_SIGNED;
    int32_t value = is_signed ? (int32_t)(bits << spare) >> spare : (int32_t)(bits << spare >> spare);
    if (!image->normalized_read)
        return value;
    float unit = (float)value / (float)(~0u >> (spare + is_signed));
    return bits_of_float(image->srgb && channel < 3 ? from_srgb(unit) : AT_LEAST(unit, -1.0f));
}

RH_INLINE const uint8_t *texel_address(const struct rh_image *image, const struct rh_image_level *level, uint32_t x,
                                       uint32_t y, uint32_t z)
{
    return (const uint8_t *)level->data + z * level->slice_pitch + y * level->row_pitch +
           (uint64_t)x * (image->channels * image->channel_size);
}

/* Reads only the first `channels`, a constant. Whole words need no conversion, and half the bits of an address. */
RH_INLINE struct texel read_texel(const struct rh_image *image, const struct rh_image_level *level, uint32_t channels,
                                  int32_t x, int32_t y, int32_t z)
{
    if (image->in_words == channels) {
        int32_t row = z * (int32_t)(level->slice_pitch / 4) + y * (int32_t)(level->row_pitch / 4);
        const uint32_t *words = (const uint32_t *)level->data + (row + x * (int32_t)channels);
        return (struct texel){words[0], channels > 1 ? words[1] : 0, channels > 2 ? words[2] : 0,
                              channels > 3 ? words[3] : 0};
    }
    const uint8_t *address = texel_address(image, level, x, y, z);
    return (struct texel){read_channel(image, address, 0), channels > 1 ? read_channel(image, address, 1) : 0,
                          channels > 2 ? read_channel(image, address, 2) : 0,
                          channels > 3 ? read_channel(image, address, 3) : 0};
}

RH_INLINE uint32_t border_channel(const struct rh_image *image, uint32_t channel)
{
    float value = image->border[channel];
    return gives_floats(image) ? bits_of_float(value) : (uint32_t)(int64_t)value;
}

/* The texel that a whole coordinate stands for, or -1 for the border. Wrap and mirror need normalized coordinates. */
RH_INLINE int32_t resolve(const struct rh_image *image, uint32_t shape, uint32_t axis, uint32_t extent, float whole)
{
    uint32_t mode = shape == CUBEMAP ? RH_ADDRESS_CLAMP : image->address[axis];
    float size = (float)extent;
    if (image->normalized_coordinates && (mode == RH_ADDRESS_WRAP || mode == RH_ADDRESS_MIRROR)) {
        float period = mode == RH_ADDRESS_WRAP ? size : 2 * size;
        whole = FMA(-__builtin_floorf(whole / period), period, whole);
        whole = whole < size ? whole : period - 1 - whole;
    }
    bool is_inside = whole >= 0 && whole < size;
    int32_t edge = mode == RH_ADDRESS_BORDER ? -1 : whole > 0 ? (int32_t)extent - 1 : 0;
    return is_inside ? (int32_t)whole : edge;
}

/* `at` is in whole texels. */
RH_INLINE struct texel tap(const struct rh_image *image, const struct rh_image_level *level, uint32_t channels,
                           uint32_t shape, struct point at)
{
    int32_t x = resolve(image, shape, 0, level->extent[0], at.x);
    int32_t y = shape > 1 ? resolve(image, shape, 1, level->extent[1], at.y) : 0;
    int32_t z = shape == 3 ? resolve(image, shape, 2, level->extent[2], at.z)
                           : clamp_int(at.slice, 0, (int32_t)level->extent[2] - 1);
    if ((x | y | z) < 0)
        return (struct texel){border_channel(image, 0), border_channel(image, 1), border_channel(image, 2),
                              border_channel(image, 3)};
    return read_texel(image, level, channels, x, y, z);
}

RH_INLINE struct point in_texels(const struct rh_image *image, const struct rh_image_level *level, uint32_t shape,
                                 struct point at)
{
    if (!image->normalized_coordinates && shape != CUBEMAP)
        return at;
    return (struct point){at.x * (float)level->extent[0], at.y * (float)level->extent[1],
                          at.z * (float)level->extent[2], at.slice};
}

/* The first of the texels that a linear filter blends, with the next one's weight as its fraction: eight bits. */
RH_INLINE float filter_coordinate(float x)
{
    return __builtin_floorf(FMA(x, 256.0f, -127.5f)) / 256;
}

/* One axis of one tap: sets the coordinate, and returns its weight. */
RH_INLINE float corner(float *x, bool is_linear, bool is_far)
{
    float exact = is_linear ? filter_coordinate(*x) : *x, near = __builtin_floorf(exact);
    *x = near + is_far;
    return !is_linear ? 1 : is_far ? exact - near : 1 - (exact - near);
}

RH_INLINE uint32_t add_weighted(uint32_t sum, uint32_t value, float weight)
{
    return bits_of_float(FMA(float_of_bits(value), weight, float_of_bits(sum)));
}

RH_INLINE struct texel blend(struct texel sum, struct texel value, float weight)
{
    return (struct texel){add_weighted(sum.x, value.x, weight), add_weighted(sum.y, value.y, weight),
                          add_weighted(sum.z, value.z, weight), add_weighted(sum.w, value.w, weight)};
}

RH_INLINE struct texel filter(const struct rh_image *image, const struct rh_image_level *level, uint32_t channels,
                              uint32_t shape, struct point at)
{
    bool is_linear = image->filter == RH_FILTER_LINEAR && gives_floats(image);
    uint32_t taps = !is_linear ? 1 : shape == CUBEMAP ? 4 : 1u << shape;
    at = in_texels(image, level, shape, at);
    struct texel sum = {0, 0, 0, 0};
    for (uint32_t i = 0; i < taps; i++) {
        struct point whole = at;
        float weight = corner(&whole.x, is_linear, i & 1);
        weight *= shape > 1 ? corner(&whole.y, is_linear, i & 2) : 1;
        weight *= shape == 3 ? corner(&whole.z, is_linear, i & 4) : 1;
        struct texel value = tap(image, level, channels, shape, whole);
        sum = is_linear ? blend(sum, value, weight) : value;
    }
    return sum;
}

RH_INLINE float major_length(float x, float y, float z)
{
    return __builtin_fmaxf(ABS(x), __builtin_fmaxf(ABS(y), ABS(z)));
}

/* A direction picks a cubemap's face by its longest axis: +x, -x, +y, -y, +z, -z. */
RH_INLINE struct point locate(uint32_t shape, float x, float y, float z, int32_t layer)
{
    if (shape != CUBEMAP)
        return (struct point){x, y, z, layer};
    float major = major_length(x, y, z);
    bool on_z = ABS(z) == major, on_y = !on_z && ABS(y) == major;
    bool is_negative = (on_z ? z : on_y ? y : x) < 0;
    float s = on_y ? x : on_z ? (is_negative ? -x : x) : (is_negative ? z : -z);
    float t = on_y ? (is_negative ? -z : z) : -y;
    return (struct point){(s / major + 1) / 2, (t / major + 1) / 2, 0, 6 * layer + 4 * on_z + 2 * on_y + is_negative};
}

struct texel __rh_texture_fetch(const struct rh_image *image, uint32_t channels, uint32_t index)
{
    if (index >= image->levels[0].extent[0])
        return (struct texel){0, 0, 0, 0};
    return read_texel(image, image->levels, channels, (int32_t)index, 0, 0);
}

struct texel __rh_texture_sample(const struct rh_image *image, uint32_t channels, uint32_t shape, float x, float y,
                                 float z, int32_t layer)
{
    return filter(image, image->levels, channels, shape, locate(shape, x, y, z, layer));
}

struct texel __rh_texture_sample_level(const struct rh_image *image, uint32_t channels, uint32_t shape, float x,
                                       float y, float z, int32_t layer, float level)
{
    level = __builtin_fminf(__builtin_fmaxf(level + image->mip_bias, image->mip_min), image->mip_max);
    level = __builtin_fminf(__builtin_fmaxf(level, 0), (float)(image->level_count - 1));
    bool is_linear = image->mip_filter == RH_FILTER_LINEAR && gives_floats(image);
    float first = __builtin_floorf(is_linear ? level : level + 0.5f), fraction = is_linear ? level - first : 0;
    struct point at = locate(shape, x, y, z, layer);
    struct texel sum = {0, 0, 0, 0};
    for (int32_t i = 0; i < (fraction > 0 ? 2 : 1); i++) {
        struct texel value = filter(image, &image->levels[(int32_t)first + i], channels, shape, at);
        sum = fraction > 0 ? blend(sum, value, i ? fraction : 1 - fraction) : value;
    }
    return sum;
}

/* The level at which the longer of the two steps is one texel. */
float __rh_texture_level(const struct rh_image *image, uint32_t shape, float x, float y, float z, float x_by_x,
                         float y_by_x, float z_by_x, float x_by_y, float y_by_y, float z_by_y)
{
    struct point a = {x_by_x, y_by_x, z_by_x, 0}, b = {x_by_y, y_by_y, z_by_y, 0};
    float scale = 1;
    if (shape == CUBEMAP) {
        scale = (float)image->levels[0].extent[0] / (2 * major_length(x, y, z));
    } else {
        a = in_texels(image, image->levels, shape, a);
        b = in_texels(image, image->levels, shape, b);
    }
    float longest = __builtin_fmaxf(a.x * a.x + a.y * a.y + a.z * a.z, b.x * b.x + b.y * b.y + b.z * b.z);
    return __ocml_log2_f32(longest * scale * scale) / 2;
}

/* One channel of the four texels that a linear filter would blend, anticlockwise from the top left. */
struct texel __rh_texture_gather(const struct rh_image *image, float x, float y, uint32_t channel)
{
    struct point at = in_texels(image, image->levels, 2, (struct point){x, y, 0, 0});
    struct texel found = {0, 0, 0, 0};
    for (uint32_t i = 0; i < 4; i++) {
        struct point whole = at;
        corner(&whole.x, true, i == 1 || i == 2);
        corner(&whole.y, true, i < 2);
        struct texel t = tap(image, image->levels, 4, 2, whole);
        found = (struct texel){found.y, found.z, found.w,
                               channel == 0   ? t.x
                               : channel == 1 ? t.y
                               : channel == 2 ? t.z
                                              : t.w};
    }
    return found;
}

void *__rh_surface_address(const struct rh_image *image, uint32_t size, int32_t x, int32_t y, int32_t z, uint32_t mode)
{
    const struct rh_image_level *level = image->levels;
    int32_t last_x = (int32_t)(level->extent[0] * image->channels * image->channel_size / size) - 1;
    int32_t last_y = (int32_t)level->extent[1] - 1, last_z = (int32_t)level->extent[2] - 1;
    x = x < 0 ? -1 : x / (int32_t)size;
    if (mode == BOUNDARY_CLAMP) {
        x = clamp_int(x, 0, last_x);
        y = clamp_int(y, 0, last_y);
        z = clamp_int(z, 0, last_z);
    }
    bool is_inside = (x | y | z) >= 0 && x <= last_x && y <= last_y && z <= last_z;
    if (mode == BOUNDARY_TRAP && !is_inside)
        __rh_trap();
    return is_inside ? (void *)(texel_address(image, level, 0, y, z) + (uint64_t)x * size) : NULL;
}
