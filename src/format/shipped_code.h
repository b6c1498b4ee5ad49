/* Shipped code: kernels that `hipcc --aot` compiled ahead of time. It is one section of a code object, whose stored
 * form docs/internals/code-object-format.md gives. */
#ifndef RH_FORMAT_SHIPPED_CODE_H
#define RH_FORMAT_SHIPPED_CODE_H

#include "abi/request.h"
#include "util/buffer.h"

enum rh_shipped_machine { RH_MACHINE_X86_64, RH_MACHINE_AARCH64, RH_MACHINE_NVIDIA, RH_MACHINE_AMD };

/* What a device must be to run some of the code. Stored as it is. */
struct rh_shipped_target {
    char name[16];            /* as --aot has it, which for AMD is the chip; ends with a zero byte */
    uint32_t machine;         /* enum rh_shipped_machine */
    uint32_t abi;             /* RH_CPU_ABI_VERSION, RH_PTX_ABI_VERSION or RH_GCN_ABI_VERSION */
    uint32_t sm, ptx_version; /* NVIDIA: the least of each, as in struct rh_target */
    uint64_t features[2];     /* CPU: those that it must have; see toolchain/aot_targets.c */
};

/* One kernel, compiled for one target and some facts. The code is as the compiler gave it. */
struct rh_shipped_variant {
    uint32_t target, kernel; /* their places in the tables */
    struct rh_facts facts;
    struct rh_code code;
};

/* A view of a section. All zero, it is empty. */
struct rh_shipped_code {
    const void *bytes;
    size_t size;
    const struct rh_shipped_target *targets;
    size_t target_count, variant_count;
};

struct rh_code_object;

/* `bytes` is a multiple of 8, and outlives the view. Returns whether the tables are sound, and agree with the
 * object's kernels. */
bool rh_shipped_code_parse(const void *bytes, size_t size, const struct rh_code_object *object,
                           struct rh_shipped_code *shipped);
/* Its code lies in the section, and is not to be freed or changed. */
struct rh_shipped_variant rh_shipped_code_variant(const struct rh_shipped_code *shipped, size_t index);
/* Returns how many variants the kernel has for the target. They follow one another from *first on. */
size_t rh_shipped_code_find(const struct rh_shipped_code *shipped, uint32_t target, uint32_t kernel, size_t *first);

/* Makes a section in an empty buffer. The variants are sorted by target and then by kernel, and have no constants.
 * Fails if memory runs out. */
bool rh_shipped_code_write(const struct rh_shipped_target *targets, size_t target_count,
                           const struct rh_shipped_variant *variants, size_t variant_count, struct rh_buffer *section);

#endif
