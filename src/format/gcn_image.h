/* Reads what an image for an AMD GPU (abi/gcn.h) says of its kernel. */
#ifndef RH_FORMAT_GCN_IMAGE_H
#define RH_FORMAT_GCN_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rh_gcn_kernel {
    uint32_t argument_size;     /* of the segment. It leaves out the hidden record if the kernel reads none of that */
    uint32_t shared_size;       /* static bytes a block; the dynamic ones follow them */
    uint32_t private_size;      /* bytes a thread, leaving out any stack */
    uint32_t has_dynamic_stack; /* it recurses, so a launch must add a stack to that */
    uint32_t max_work_items;    /* in a workgroup */
    uint32_t wave_size;
    uint32_t vector_registers; /* a lane, with the accumulators where they come from the same file */
    uint32_t accumulators;
    uint32_t scalar_registers;
    uint32_t vector_spills, scalar_spills;
};

/* Fails if the bytes are no such image. */
bool rh_gcn_image_read(const void *bytes, size_t size, struct rh_gcn_kernel *kernel);

#endif
