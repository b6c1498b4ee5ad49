/* What instrumented code and the checker's run-time side (src/check) agree on. It needs no LLVM header, and like
 * abi/cpu.h it never outlives a build. */
#ifndef RH_ABI_CHECK_H
#define RH_ABI_CHECK_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "abi/cpu.h"

/* Bit k of rh_target.checks asks for the kind k. */
enum rh_check_kind {
    RH_CHECK_OUT_OF_BOUNDS,
    RH_CHECK_USE_AFTER_FREE,
    RH_CHECK_MISALIGNED,
    RH_CHECK_UNINITIALIZED,
    RH_CHECK_RACE,
    RH_CHECK_LANE_RACE,
    RH_CHECK_BARRIER_DIVERGENCE,
    RH_CHECK_DEADLOCK,
    RH_CHECK_HOST_ACCESS,
    RH_CHECK_LEAK,
    RH_CHECK_KINDS
};

#define RH_CHECKS(kind) (1u << RH_CHECK_##kind)
#define RH_CHECKS_ALL (RH_CHECKS(KINDS) - 1)
#define RH_CHECKS_MEMORY (RH_CHECKS(RACE) - 1)
#define RH_CHECKS_RACES (RH_CHECKS(RACE) | RH_CHECKS(LANE_RACE))
/* Not a kind: warps run in the order that their block's record gives. */
#define RH_CHECKS_SHUFFLE RH_CHECKS(KINDS)

/* The symbol of an instrumented kernel's table. */
#define RH_CHECK_TABLE "rh_checks"

enum rh_check_action {
    RH_ACTION_READ,
    RH_ACTION_WRITE,
    RH_ACTION_UPDATE, /* both, atomically */
    RH_ACTION_ALLOCATE,
    RH_ACTION_FREE,
    RH_ACTION_ARRIVE, /* at a barrier */
    RH_ACTION_DEPART,
    RH_ACTION_WARP_SYNC, /* anything that brings a warp's lanes into step */
    RH_ACTION_BLOCK_FENCE,
    RH_ACTION_DEVICE_FENCE,
    RH_ACTION_NAME_LANES, /* gives a warp function a mask */
    RH_ACTION_RETURN,
    /* No instruction, but a pointer that writes are computed from. It lies `extent` bytes into the kernel's argument
     * number `variable`, or into the module's data. If `size` is not 0, it lies one less than that past where that one
     * points. With no base, it stands for the module's variables. */
    RH_ACTION_TARGET,
};

enum rh_check_manner { RH_MANNER_PLAIN, RH_MANNER_VOLATILE, RH_MANNER_ATOMIC };

/* How many of the bytes that a read takes must have been written. */
enum rh_check_need { RH_NEEDS_NONE, RH_NEEDS_SOME, RH_NEEDS_ALL };

/* What the address is known to be computed from. */
enum rh_check_base {
    RH_BASE_UNKNOWN,
    RH_BASE_ARGUMENT, /* the kernel's argument number `variable`, which is the call's `origin` */
    RH_BASE_VARIABLE, /* the module's variable of `extent` bytes at `origin` */
    RH_BASE_SHARED,   /* the table's shared variable number `variable` */
    RH_BASE_PRIVATE,  /* the local variable of `extent` bytes, whose name is at `variable` */
};

/* One instrumented instruction. */
struct rh_check_site {
    uint64_t extent;
    uint32_t variable;
    uint32_t location;
    uint32_t size; /* 0 where the call gives it */
    uint8_t action, manner, need, base;
    uint8_t alignment;
    bool has_value;     /* the call gives what is stored */
    bool excludes_host; /* an atomic access of less than the system's scope */
    bool acquires;      /* an atomic or volatile read whose value is used */
    bool cannot_race;   /* a read of a shared variable that nothing writes between the same barriers */
    bool is_untraced;   /* a write that may reach other global memory than that of the targets */
    bool is_global;     /* a write that reaches no shared memory */

    /* A bundle is plain reads, or plain writes, of one statement that lie side by side. No wait comes between them, and
     * between writes no other site. */
    uint8_t bundle_size, bundle_offset; /* in bytes; the first is 0 outside a bundle */
    bool ends_bundle;
    uint32_t leader; /* the site that comes first */
};

/* The addresses, both included, at which a site's access is known to be fine. The block's record points to one for each
 * site, which the run-time side opens as it learns. */
struct rh_check_window {
    intptr_t first, last;
};

/* The window of a barrier's site has a bit for each warp that is there instead. The code sets it in `first` for a whole
 * warp, with no call; the run-time side sets it in `last` for a part of one. A warp that departs, at the next site,
 * calls only if it finds its bit in either. */

/* Strings are offsets into the table's text, where 0 is the empty one. Without debug information each site has a
 * location of its own, whose line is 0. */
struct rh_check_location {
    uint32_t folder, file, line;
    uint32_t function, symbol; /* its bare name, and its mangled one */
    uint32_t caller;           /* the location of the call, plus one; 0 if there is none, or there are several */
    uint32_t is_hip;           /* in a library that is written in HIP, whatever the kernel's language */
};

struct rh_check_variable {
    uint32_t name, offset, size;
    uint32_t is_dynamic;
};

/* Followed by its sites, locations, shared variables and text. */
struct rh_check_table {
    _Alignas(struct rh_check_site) uint32_t site_count;
    uint32_t location_count, variable_count, text_size;
    uint32_t actions; /* a bit for each that some site has */
    uint32_t is_cuda;
    uint32_t title; /* the kernel's name in its debug information, which gives the lines of lambdas */
};

/* Whether a source file is a header of the implementation's, whose caller's line says more than its own. */
static inline bool rh_check_is_system_file(const char *path)
{
    return strstr(path, "/include/hip/") || strstr(path, "/cuda/include/") || strstr(path, "/include/c++/") ||
           strstr(path, "/lib/clang/") || strstr(path, "/include/bits/") || strstr(path, "-linux-gnu/bits/");
}

/* Instrumented code calls these before what they describe. `thread` is a position in the block, and bit i of `lanes`
 * stands for the thread `thread + i`. */

/* How far apart the values of an access of this size lie. */
static inline size_t rh_check_value_size(size_t size)
{
    return size & (size - 1) ? sizeof(uint64_t) : size;
}

/* The lanes fall into groups of `pattern & 0xff`. In group g they access `starts[g]`, and then every `pattern >> 8`
 * bytes. `values` has one for each lane, if the site has any. */
void rh_check_access(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t lanes,
                     const uintptr_t *starts, int64_t pattern, uintptr_t origin, const char *values);
void rh_check_lane_access(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                          uintptr_t origin, uint64_t value);
/* One side of a copy or fill. The side that is written gets the other's address or the byte, if the site has a value.
 */
void rh_check_range(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                    uintptr_t origin, uint64_t size, uintptr_t source);
void rh_check_sync(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t lanes);
/* Each of the lanes, which are bits of its warp, calls this in turn. */
void rh_check_lane_sync(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t lanes);
/* For what the code has tested itself. `detail` is an offset into a local variable, or a mask's absent lanes. */
void rh_check_fault(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t detail);
/* These two are called instead of the device's heap. */
uint64_t rh_check_malloc(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, const void *services,
                         uint64_t size);
void rh_check_free(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, const void *services,
                   uint64_t address);

#endif
