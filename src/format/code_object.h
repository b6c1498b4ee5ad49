/* Code objects: what hipcc and hiprtc make and the runtime loads. docs/internals/code-object-format.md gives the stored
 * form. Reading one needs no LLVM. Link rh_toolchain. */
#ifndef RH_FORMAT_CODE_OBJECT_H
#define RH_FORMAT_CODE_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "format/chips.h"
#include "format/shipped_code.h"
#include "util/buffer.h"
#include "util/hash.h"

#define RH_OBJECT_VERSION 4

/* Limits, far above real use. */
#define RH_OBJECT_MAX_SIZE (UINT64_C(1) << 32)
#define RH_OBJECT_MAX_DATA (UINT64_C(1) << 40)
#define RH_OBJECT_MAX_ALIGNMENT (UINT32_C(1) << 21)
#define RH_OBJECT_MAX_ARGUMENT_BYTES (UINT32_C(1) << 20)

/* For an image that comes without a length, as hipModuleLoadData's does. */
#define RH_OBJECT_SIZE_UNKNOWN SIZE_MAX

static inline size_t rh_object_rest(size_t size, size_t offset)
{
    return size == RH_OBJECT_SIZE_UNKNOWN ? size : size - offset;
}

enum rh_argument_kind {
    RH_ARGUMENT_OTHER,   /* floating point, vectors, and aggregates (which may hold pointers) */
    RH_ARGUMENT_INTEGER, /* of at most 8 bytes */
    RH_ARGUMENT_POINTER,
};

/* One for each parameter in the source, and in the bitcode. They come in order and do not overlap. */
struct rh_object_argument {
    uint32_t offset; /* in the argument buffer */
    uint32_t size;
    uint32_t kind; /* enum rh_argument_kind */
};

struct rh_object_kernel {
    const char *name; /* mangled */
    const struct rh_object_argument *arguments;
    uint32_t argument_count;
    uint32_t argument_size;      /* where the last one ends */
    uint32_t argument_alignment; /* the largest; at least 1 */
    uint32_t max_threads;        /* a block's limit from __launch_bounds__, else 1024 */
};

enum rh_global_kind {
    RH_GLOBAL_DEVICE,
    RH_GLOBAL_CONSTANT,
    /* Kernels reach it through the pointer at `pointer_offset`. A relocation aims that at the initial value, which
     * lies at `offset`; a runtime that moves the variable to managed memory stores the new address there. */
    RH_GLOBAL_MANAGED,
};

/* A variable that the host can name. Strings, virtual tables and static locals are in the segment, but not listed. */
struct rh_object_global {
    const char *name; /* as clang's host code registers it */
    uint64_t offset, size;
    uint64_t pointer_offset; /* RH_GLOBAL_MANAGED only */
    uint32_t alignment;
    uint32_t kind; /* enum rh_global_kind */
};

/* The eight bytes at `offset` (in the image, of any alignment) become the segment's address plus `target`. */
struct rh_object_relocation {
    uint64_t offset;
    int64_t target;
};

struct rh_code_object {
    struct rh_digest digest;    /* covers all that follows: the object's identity in a cache key */
    const struct rh_chip *chip; /* that the code was compiled as; NULL if it predates chips, or is all CUDA */
    uint32_t architecture;      /* the highest that its CUDA code was compiled for (format/cuda.h), or 0 */
    uint32_t wavefront_size;    /* 32 or 64 */
    uint32_t following;         /* objects for other chips, after this one in its file */

    const struct rh_object_kernel *kernels; /* sorted by name */
    size_t kernel_count;
    const struct rh_object_global *globals; /* sorted by name */
    size_t global_count;

    /* The data segment: `data_size` bytes (maybe none), of which those past the image are zero. */
    uint64_t data_size;
    uint32_t data_alignment;
    const void *image;
    size_t image_size;
    const struct rh_object_relocation *relocations;
    size_t relocation_count;

    const void *bitcode;
    size_t bitcode_size;
    struct rh_shipped_code shipped; /* writing takes only its bytes */

    /* A parsed object's own copy of its stored form, which the pointers above lead into. */
    void *bytes;
    size_t size;
};

enum rh_object_status {
    RH_OBJECT_OK,
    RH_OBJECT_INVALID, /* truncated, damaged or no code object at all: hipErrorInvalidImage */
    RH_OBJECT_FOREIGN, /* ROCm's, CUDA's or a newer Rosehip's: hipErrorNoBinaryForGpu */
    RH_OBJECT_OUT_OF_MEMORY,
};

/* Checks everything, and keeps nothing of `bytes`, which needs no alignment and may be longer than the object. On
 * failure sets *reason to a constant string, and leaves `object` empty. */
enum rh_object_status rh_code_object_parse(const void *bytes, size_t size, struct rh_code_object *object,
                                           const char **reason);
/* Whether the bytes are in the form of format/text_form.h. It is as careful with them as the parser. */
bool rh_code_object_is_text(const void *bytes, size_t size);
/* Frees a parsed or empty object. */
void rh_code_object_finish(struct rh_code_object *object);

struct rh_object_entry {
    size_t offset, size; /* in the file */
    const struct rh_chip *chip;
    uint32_t wavefront_size;
    bool has_kernels;
    uint32_t architecture;
};

struct rh_object_list {
    struct rh_object_entry entries[RH_MAX_CHIPS];
    size_t count;
    size_t fault; /* if the count is 0: where rh_code_object_parse() will say what is wrong */
};

/* The objects of a file, from their headers alone. It passes over those for chips that a newer Rosehip knows. */
void rh_code_object_list(const void *bytes, size_t size, struct rh_object_list *list);

/* NULL if there is none of that name. */
const struct rh_object_kernel *rh_code_object_kernel(const struct rh_code_object *object, const char *name);
const struct rh_object_global *rh_code_object_global(const struct rh_code_object *object, const char *name);

/* Writes the `image_size` bytes that a segment at the device address `base` starts with. */
void rh_code_object_relocate(const struct rh_code_object *object, uint64_t base, void *image);

/* The next object at or after *position in any file (an executable, a library): moves *position to its start and
 * returns its length, or returns zero. */
size_t rh_code_object_find(const void *file, size_t file_size, size_t *position);

/* Adds the stored form to a file. Ignores `digest`, `bytes` and `size`. Fails if memory runs out. */
bool rh_code_object_write(const struct rh_code_object *object, struct rh_buffer *stored);

#endif
