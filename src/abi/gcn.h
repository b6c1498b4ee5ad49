/* What a kernel's code for an AMD GPU expects of the back end that launches it.
 *
 * The code is an *image*: a linked ELF file of AMD's code-object version 5, with one kernel under its own name and no
 * symbol to resolve. format/gcn_image.h reads it. */
#ifndef RH_ABI_GCN_H
#define RH_ABI_GCN_H

#include <stddef.h>
#include <stdint.h>

/* Shipped code records this. Any change here raises it, and the back end goes on running the code of every earlier
 * one: see docs/internals/code-object-format.md. */
#define RH_GCN_ABI_VERSION 1

/* A kernel's argument segment is the launch's argument buffer, and then this at the next multiple of 8. The segment is
 * aligned as the buffer asks, and to 16 at least. The record has the size of AMD's implicit arguments, and what they
 * have too is in their place. Passing addresses here keeps them out of the code, so that it can be cached. */
struct rh_gcn_hidden {
    uint32_t grid[3];  /* in blocks */
    uint16_t block[3]; /* the program's, even for a kernel that spreads */
    char unused[102];
    uint32_t dynamic_shared;
    uint32_t cycles_a_tick; /* the device's clock rate over its wall clock's, rounded */
    uint64_t data;          /* the module's data segment */
    uint64_t services;      /* or zero, if the kernel uses none */
    uint64_t grid_state;    /* zero unless the launch is cooperative */
    uint64_t trapped;       /* a 32-bit word in the host's memory, which a thread sets to 1 just before it traps */
    char rest[96];
};
_Static_assert(offsetof(struct rh_gcn_hidden, dynamic_shared) == 120 && sizeof(struct rh_gcn_hidden) == 256,
               "as in AMD's implicit arguments");

/* The hardware runs lanes in *waves*. On a chip whose waves all have 64, two warps of 32 lanes share one, and so run in
 * step with each other. A kernel whose warps could then hang, or take one barrier for another, *spreads*
 * (rh_code_info.spreads): it is launched in workgroups of so many work-items along x, and each wave's upper half ends
 * at once. */
static inline uint32_t rh_gcn_spread_size(uint32_t threads)
{
    return (threads + 31) / 32 * 64;
}

#define RH_GCN_MAX_SPREAD_THREADS 512

#endif
