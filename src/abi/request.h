/* What the compiler takes and gives: device bitcode in, machine code out. toolchain/compiler.h calls it. */
#ifndef RH_ABI_REQUEST_H
#define RH_ABI_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How the error ends for a CUDA kernel that a device in lockstep cannot run. */
#define RH_NEEDS_PROGRESS "and the lanes of AMD's GPUs do not make progress independently"

enum rh_target_kind { RH_TARGET_CPU, RH_TARGET_NVIDIA, RH_TARGET_AMD };

/* Which kernels with debug information keep it, and run as they are written. */
enum rh_debugging { RH_DEBUG_NONE, RH_DEBUG_UNOPTIMISED, RH_DEBUG_ALL };

/* Holds no pointer and no padding, so that its bytes can be part of a cache key. */
struct rh_target {
    uint32_t kind;        /* enum rh_target_kind */
    uint32_t warp_size;   /* 32 or 64 */
    uint32_t sm;          /* NVIDIA: 90 for compute capability 9.0 */
    uint32_t ptx_version; /* NVIDIA: the newest that the driver reads, 80 for PTX 8.0 */
    uint32_t debugging;   /* CPU: enum rh_debugging */
    uint32_t lane_mode;   /* CPU: give each lane a stack of its own even where vector code would do */
    uint32_t checks;      /* CPU: what to instrument the code for; see abi/check.h */
    char processor[28];   /* CPU: LLVM's name for it, or empty for the one that this process runs on. AMD: gfx942 */
};

#define RH_SMALL_ARRAY (UINT32_MAX - 4095)
#define RH_FEW_THREADS 256
#define RH_FACT_ARGUMENTS 32

/* What a launch promises about itself. All zero promises nothing: that is the general kernel. Bit i of a mask
 * stands for argument i; the members that rh_code_info lists count on from the last. Like rh_target, it is compared and
 * hashed as bytes. */
struct rh_facts {
    uint32_t block[3];     /* the block's shape */
    uint32_t small_grid;   /* blocks times threads is below 2^31 along each axis; also if blocks of 1 by N are turned */
    uint32_t constant;     /* integer arguments that equal values[i] */
    uint32_t aligned;      /* pointer arguments that are multiples of 16 */
    uint32_t distinct;     /* pointer arguments into an allocation that no other argument points into */
    uint32_t long_rows;    /* CPU: the grid has thousands of threads, and several vectors of them along x */
    uint32_t huge;         /* CPU, with long rows: pointer arguments whose memory will not stay in its caches */
    uint32_t long_axes;    /* CPU, with long rows: several vectors of threads along y too (bit 1), or z (bit 2) */
    uint32_t small_arrays; /* CPU: the distinct arguments point into allocations of at most RH_SMALL_ARRAY bytes */
    uint32_t quick;        /* CPU: no fact, but a wish for code that is cheap to make */
    uint32_t flat;       /* NVIDIA: no fact, but a need: the launch has a shape that the GPU refuses (see abi/ptx.h) */
    uint32_t few_blocks; /* NVIDIA: a multiprocessor gets one block at most, or RH_FEW_THREADS threads */
    uint64_t values[RH_FACT_ARGUMENTS]; /* zero-extended; zero where `constant` has no bit */
};

/* What the CPU's and AMD's targets give: code to load, or that code as text with a final zero byte. */
enum rh_listing { RH_LISTING_NONE, RH_LISTING_IR, RH_LISTING_ASSEMBLY };

struct rh_compile_request {
    const void *bitcode; /* from a code object */
    size_t bitcode_size;
    const char *kernel;    /* its mangled name */
    const char *libdevice; /* NVIDIA: the path of libdevice.10.bc, or NULL where none was found */
    struct rh_target target;
    struct rh_facts facts;
    enum rh_listing listing;
};

/* A pointer or integer that the kernel reads from a struct among its arguments. */
struct rh_argument_member {
    uint16_t offset; /* in the argument buffer */
    uint8_t size;    /* 4 or 8 */
    bool is_pointer;
};

/* What the runtime must know of a compiled kernel. Cached with the code, as bytes. */
struct rh_code_info {
    uint32_t static_shared;    /* bytes a block */
    uint32_t own_shared;       /* NVIDIA: those of them that Rosehip added */
    uint32_t private_size;     /* bytes a thread */
    uint32_t specialisable;    /* integer arguments worth making constant: loop bounds, divisors, index scales */
    uint32_t uses_services;    /* the kernel can reach printf, assert or the heap */
    uint32_t assumes_64_lanes; /* it has 32, and shuffles further */
    uint32_t folds;            /* NVIDIA: how many blocks one real block may run in turn (see abi/ptx.h), or 0 */
    uint32_t recurses;         /* NVIDIA: some function can reach itself */
    uint32_t spreads;          /* AMD: each warp of 32 lanes has a wave of 64 to itself (see abi/gcn.h) */
    uint32_t may_wait;         /* GPUs: for the host, a clock or other threads */
    uint32_t is_delicate;      /* it has fast maths, so its variants may round differently */
    uint32_t instructions;     /* before optimisation: a measure of what compiling it costs */
    uint32_t reads_arguments;  /* NVIDIA: they are too large to be parameters (see abi/ptx.h) */
    uint32_t thread_axes;      /* those along which it reads threadIdx; bit 0 is x */
    uint32_t member_count;
    struct rh_argument_member members[RH_FACT_ARGUMENTS]; /* the same in every variant */
};

/* CPU: an ELF object (see abi/cpu.h). NVIDIA: PTX text, whose size counts its final zero byte. AMD: an image (see
 * abi/gcn.h). */
struct rh_code {
    struct rh_code_info info;
    void *bytes; /* the caller frees it */
    size_t size;
};

/* The attribute of a function that was written in CUDA. Its value is the architecture (format/cuda.h), in decimal. */
#define RH_CUDA_ATTRIBUTE "rosehip-cuda"

/* The attribute of a function that may have builtins and assembly which only its own chip can run. */
#define RH_NATIVE_ALLOWED "rosehip-native-allowed"

struct rh_bitcode {
    const void *bytes;
    size_t size;
    bool predates_chips; /* whichever it names, the source did not see it */
};

enum rh_outcome {
    RH_OUTCOME_DONE,
    RH_OUTCOME_REFUSED, /* or the compiler crashed: either way, it would again */
    RH_OUTCOME_NO_MEMORY,
    RH_OUTCOME_LOST, /* its process did not start, or was killed */
};

#endif
