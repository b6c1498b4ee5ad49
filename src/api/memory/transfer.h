/* Turns each of HIP's ways to describe a copy or fill into a command, for streams and graphs alike. */
#ifndef RH_API_MEMORY_TRANSFER_H
#define RH_API_MEMORY_TRANSFER_H

#include "core/memory/transfer.h"

/* The command means nothing unless the status is hipSuccess, and may be empty (rh_transfer_is_empty). */
struct rh_transfer {
    hipError_t status;
    struct rh_command command;
};

struct rh_transfer rh_copy_1d(void *dst, const void *src, size_t size, hipMemcpyKind kind);
/* The pointer ends of a 2-D copy need a pitch. */
struct rh_transfer rh_copy_2d(struct rh_place to, struct rh_place from, size_t width, size_t height,
                              hipMemcpyKind kind);
struct rh_transfer rh_copy_3d(const hipMemcpy3DParms *parameters);
struct rh_transfer rh_copy_driver_2d(const hip_Memcpy2D *copy);
struct rh_transfer rh_copy_driver_3d(const HIP_MEMCPY3D *copy);
struct rh_transfer rh_copy_operands(const hipMemcpy3DBatchOp *operation);
/* The variable is the current device's. */
struct rh_transfer rh_copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
                                     hipMemcpyKind kind);
struct rh_transfer rh_copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind);
/* `size` bytes that run on from row to row where an end is an array; with `one_row` they may not. */
struct rh_transfer rh_copy_run(struct rh_place to, struct rh_place from, size_t size, hipMemcpyKind kind, bool one_row);

/* `width` counts elements. */
struct rh_transfer rh_fill_1d(void *dst, uint32_t value, uint32_t element_size, size_t width);
struct rh_transfer rh_fill_2d(void *dst, size_t pitch, uint32_t value, uint32_t element_size, size_t width,
                              size_t height);
struct rh_transfer rh_fill_3d(hipPitchedPtr dst, int value, hipExtent extent);

struct rh_place rh_array_place(hipArray_const_t array, size_t x, size_t y);

static inline struct rh_place rh_pitched_place(const void *pointer, size_t pitch)
{
    return (struct rh_place){.pointer = pointer, .pitch = pitch};
}

/* These submit the transfer, synchronously or not, and return through rh_result. */
hipError_t rh_transfer_sync(struct rh_transfer transfer, hipStream_t stream);
hipError_t rh_transfer_async(struct rh_transfer transfer, hipStream_t stream);

#endif
