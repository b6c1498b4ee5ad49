/* Copies and fills. */
#include "backend/nvidia/nvidia.h"

enum { MAX_PITCH = INT32_MAX }; /* in the driver's copies of boxes, on every GPU */

/* A pitch along an axis of extent 1 may hold anything, and the driver checks it all the same. */
static struct rh_cuda_copy_side side_of(const struct rh_region *region, const struct rh_extent *extent)
{
    struct rh_cuda_copy_side side = {.pitch = extent->height > 1 ? region->row_pitch : region->slice_pitch};
    side.height = extent->depth > 1 ? region->slice_pitch / side.pitch : extent->height;
    if (region->kind == RH_MEMORY_PAGEABLE) {
        side.memory_type = CU_MEMORYTYPE_HOST;
        side.host = region->address;
    } else {
        side.memory_type = CU_MEMORYTYPE_UNIFIED;
        side.device = region->address;
    }
    return side;
}

static bool is_too_wide(const struct rh_region *region, const struct rh_extent *extent)
{
    return (extent->height > 1 ? region->row_pitch : region->slice_pitch) > MAX_PITCH;
}

/* Rows that are so far apart are few. */
static hipError_t copy_each_row(CUstream stream, const struct rh_copy *copy)
{
    hipError_t err = hipSuccess;
    for (size_t z = 0; z < copy->extent.depth; z++)
        for (size_t y = 0; y < copy->extent.height && err == hipSuccess; y++)
            err = RH_CU(MemcpyAsync, rh_region_at(&copy->to, 0, y, z), rh_region_at(&copy->from, 0, y, z),
                        copy->extent.width, stream);
    return err;
}

hipError_t rh_gpu_copy(CUstream stream, const struct rh_copy *copy)
{
    const struct rh_extent *extent = &copy->extent;
    size_t size = rh_copy_contiguous_size(copy);
    if (size)
        return RH_CU(MemcpyAsync, copy->to.address, copy->from.address, size, stream);
    if (is_too_wide(&copy->to, extent) || is_too_wide(&copy->from, extent))
        return copy_each_row(stream, copy);
    CUDA_MEMCPY3D box = {
        .from = side_of(&copy->from, extent),
        .to = side_of(&copy->to, extent),
        .width = extent->width,
        .height = extent->height,
        .depth = extent->depth,
    };
    return RH_CU(Memcpy3DAsync, &box, stream);
}

static hipError_t fill_line(CUstream stream, const struct rh_fill *fill, size_t size)
{
    if (fill->element_size == 1)
        return RH_CU(MemsetD8Async, fill->to.address, (uint8_t)fill->value, size, stream);
    if (fill->element_size == 2)
        return RH_CU(MemsetD16Async, fill->to.address, (uint16_t)fill->value, size / 2, stream);
    return RH_CU(MemsetD32Async, fill->to.address, fill->value, size / 4, stream);
}

static hipError_t fill_rows(CUstream stream, const struct rh_fill *fill, void *start, size_t pitch, size_t rows)
{
    size_t width = fill->extent.width / fill->element_size;
    if (fill->element_size == 1)
        return RH_CU(MemsetD2D8Async, start, pitch, (uint8_t)fill->value, width, rows, stream);
    if (fill->element_size == 2)
        return RH_CU(MemsetD2D16Async, start, pitch, (uint16_t)fill->value, width, rows, stream);
    return RH_CU(MemsetD2D32Async, start, pitch, fill->value, width, rows, stream);
}

hipError_t rh_gpu_fill(CUstream stream, const struct rh_fill *fill)
{
    const struct rh_region *to = &fill->to;
    const struct rh_extent *extent = &fill->extent;
    if (rh_region_is_contiguous(to, extent))
        return fill_line(stream, fill, extent->width * extent->height * extent->depth);
    if (extent->height == 1)
        return fill_rows(stream, fill, to->address, to->slice_pitch, extent->depth);
    if (to->slice_pitch == to->row_pitch * extent->height)
        return fill_rows(stream, fill, to->address, to->row_pitch, extent->height * extent->depth);
    hipError_t err = hipSuccess;
    for (size_t z = 0; z < extent->depth && err == hipSuccess; z++)
        err = fill_rows(stream, fill, (char *)to->address + z * to->slice_pitch, to->row_pitch, extent->height);
    return err;
}
