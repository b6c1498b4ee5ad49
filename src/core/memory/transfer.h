/* Copies and fills: from the places that a program names to commands, and from there into a stream. */
#ifndef RH_CORE_MEMORY_TRANSFER_H
#define RH_CORE_MEMORY_TRANSFER_H

#include "core/stream/stream.h"

/* One end of a copy or fill: an array, or else a pointer to slices of `rows` rows of `pitch` bytes. */
struct rh_place {
    hipArray_const_t array;
    const void *pointer;
    size_t pitch, rows; /* 0 for as many as the extent needs */
    size_t x, y, z;     /* x is in bytes */
};

/* These check the places against their allocations. With an empty extent they give an empty command, which only
 * rh_transfer_submit accepts. */
hipError_t rh_copy_prepare(const struct rh_place *to, const struct rh_place *from, struct rh_extent extent,
                           hipMemcpyKind kind, struct rh_command *command);
hipError_t rh_fill_prepare(const struct rh_place *to, struct rh_extent extent, uint32_t value, uint32_t element_size,
                           struct rh_command *command);
bool rh_transfer_is_empty(const struct rh_command *command);

enum rh_pace {
    RH_PACE_ASYNCHRONOUS, /* hipMemcpyAsync: returns once pageable memory is done with */
    RH_PACE_SYNCHRONOUS,  /* hipMemcpy: returns once the host could tell no difference */
};

hipError_t rh_transfer_submit(struct rh_stream *stream, const struct rh_command *original, enum rh_pace pace);

/* The runtime's own: these wait for no stream of the program's, and have ended when they return. */
hipError_t rh_transfer_now(struct rh_device *device, void *to, const void *from, size_t size);
hipError_t rh_clear_now(struct rh_device *device, void *to, size_t size);

#endif
