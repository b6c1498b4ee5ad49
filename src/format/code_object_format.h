/* The stored form of a code object, versions 1 to 4. Users keep these files: change nothing here without a new
 * version. Numbers are little-endian, and no record has padding. */
#ifndef RH_FORMAT_CODE_OBJECT_FORMAT_H
#define RH_FORMAT_CODE_OBJECT_FORMAT_H

#include "format/code_object.h"

#define RH_STORED_MAGIC "\177ROSEHIP"
#define RH_STORED_ALIGNMENT 16

/* The same in every version. It has a check of its own, so that a damaged length is never followed. */
struct rh_stored_preamble {
    char magic[8];
    uint32_t version;
    uint32_t reserved;       /* zero */
    uint64_t size;           /* of the whole object */
    uint64_t check;          /* rh_hash_64 of the fields above */
    struct rh_digest digest; /* of all that follows the preamble */
};

enum rh_stored_section {
    RH_SECTION_KERNELS,
    RH_SECTION_ARGUMENTS, /* struct rh_object_argument */
    RH_SECTION_GLOBALS,
    RH_SECTION_RELOCATIONS, /* struct rh_object_relocation */
    RH_SECTION_NAMES,       /* each ends with a zero byte */
    RH_SECTION_IMAGE,
    RH_SECTION_BITCODE,
    RH_SECTION_COUNT,
};

/* The sections follow it, from version 2 on a struct rh_stored_chip, and from version 3 on a struct
 * rh_stored_extension. They are in order, each at the next multiple of RH_STORED_ALIGNMENT. */
struct rh_stored_header {
    struct rh_stored_preamble preamble;
    uint32_t llvm_major; /* that wrote the bitcode: later ones read it, earlier ones do not */
    uint32_t wavefront_size;
    uint64_t data_size;
    uint64_t data_alignment;
    uint64_t section_sizes[RH_SECTION_COUNT];
};

/* A file for several chips is one object for each, at multiples of RH_STORED_ALIGNMENT. */
struct rh_stored_chip {
    char name[12];      /* ends with a zero byte; empty for CUDA, and for code from version 1 that was linked anew */
    uint32_t following; /* objects in the file after this one */
};

/* Shipped code, unless there is none, is one more section after the bitcode. */
struct rh_stored_extension {
    uint64_t shipped_size;
    uint32_t architecture; /* zero before version 4 */
    uint32_t reserved;     /* zero */
};

/* Kernels take their names, and then globals theirs, from the names in turn; likewise their arguments. */
struct rh_stored_kernel {
    uint32_t argument_count, argument_alignment, max_threads;
};

struct rh_stored_global {
    uint64_t offset, size, pointer_offset;
    uint32_t alignment, kind;
};

/* Starts the section of shipped code. The targets (struct rh_shipped_target) follow, the variants, and their code. */
struct rh_stored_shipment {
    uint32_t target_count, variant_count;
};

enum rh_stored_fact {
    RH_STORED_SMALL_GRID = 1 << 0,
    RH_STORED_LONG_ROWS = 1 << 1,
    RH_STORED_SMALL_ARRAYS = 1 << 2,
    RH_STORED_FLAT = 1 << 3,
    RH_STORED_FEW_BLOCKS = 1 << 4,
};

enum rh_stored_trait {
    RH_STORED_USES_SERVICES = 1 << 0,
    RH_STORED_ASSUMES_64_LANES = 1 << 1,
    RH_STORED_RECURSES = 1 << 2,
    RH_STORED_MAY_WAIT = 1 << 3,
    RH_STORED_READS_ARGUMENTS = 1 << 4,
    RH_STORED_DELICATE = 1 << 5,
    RH_STORED_SPREADS = 1 << 6,
};

#define RH_STORED_MEMBERS 32

struct rh_stored_member {
    uint16_t offset;
    uint8_t size, is_pointer;
};

/* Sorted by target, and then by kernel. The fields mean what those of struct rh_facts and struct rh_code_info do. */
struct rh_stored_variant {
    uint32_t target, kernel;
    uint64_t code_offset, code_size; /* in the section; variants may share their code */

    uint32_t block[3];
    uint32_t facts; /* enum rh_stored_fact */
    uint32_t aligned, distinct, huge, long_axes;

    uint32_t static_shared, own_shared, private_size, specialisable, folds;
    uint32_t traits; /* enum rh_stored_trait */
    uint32_t member_count;
    uint32_t reserved; /* zero */
    struct rh_stored_member members[RH_STORED_MEMBERS];
};

_Static_assert(sizeof(struct rh_stored_extension) == 16 && sizeof(struct rh_stored_shipment) == 8 &&
                   sizeof(struct rh_shipped_target) == 48 && sizeof(struct rh_stored_variant) == 216 &&
                   RH_STORED_MEMBERS == RH_FACT_ARGUMENTS,
               "the stored form is fixed");
_Static_assert(sizeof(struct rh_stored_header) == 144 && sizeof(struct rh_stored_kernel) == 12 &&
                   sizeof(struct rh_object_argument) == 12 && sizeof(struct rh_stored_global) == 32 &&
                   sizeof(struct rh_object_relocation) == 16 && sizeof(struct rh_stored_chip) == 16,
               "the stored form is fixed");

static inline size_t rh_stored_headers_size(uint32_t version)
{
    return sizeof(struct rh_stored_header) + (version > 1 ? sizeof(struct rh_stored_chip) : 0) +
           (version > 2 ? sizeof(struct rh_stored_extension) : 0);
}

static inline uint64_t rh_stored_check(const struct rh_stored_preamble *preamble)
{
    return rh_hash_64(preamble, offsetof(struct rh_stored_preamble, check));
}

static inline struct rh_digest rh_stored_digest(const void *object, size_t size)
{
    size_t skipped = sizeof(struct rh_stored_preamble);
    return rh_hash_bytes((const char *)object + skipped, size - skipped);
}

#endif
