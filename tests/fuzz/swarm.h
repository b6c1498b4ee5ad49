/* What a kernel is about. Most kernels have only a few features, which makes them quick to compile, and lets each
 * feature meet the others without drowning in the rest. See Groce and others, "Swarm testing". */
#ifndef RH_TESTS_FUZZ_SWARM_H
#define RH_TESTS_FUZZ_SWARM_H

#include <stdbool.h>
#include <stdint.h>

enum feature {
    BROAD, /* a large kernel that mixes the next four. Tests pin its seeds, so what a seed gives must never change */
    WARP_FUNCTIONS,
    CALLS,
    SHARED_MEMORY,
    PRIVATE_ARRAYS,
    SHARED_NAMES, /* more shared arrays, and several names for the dynamic one */
    GOTO_GRAPHS,
    EXCHANGES,    /* between the lanes of a warp, through memory */
    PERMUTATIONS, /* one such exchange, in place, with nothing to warn the compiler of it */
    WAITS,        /* of one warp for another */
    SPIN_LOCKS,
    PEER_LOOPS,
    REPEATED_CONDITIONS,
    HIDDEN_POINTERS, /* read from memory, or chosen as the kernel runs */
    ADDRESSES,       /* of distinct objects, compared */
    LAYOUTS,
    WIDE_INTEGERS,
    NONTEMPORAL_ACCESSES,
    EDGES, /* of the ranges of shifts, divisions and conversions */
    SPECIALISATION,
    LARGE_GRIDS,
    LOOP_IDIOMS,
    LONG_HELPERS,
    LONG_KERNELS,
    LARGE_LOCALS,
    MANY_BRANCHES,
    STREAMING, /* one plain loop or access over a large grid, and nothing else */
    IN_PLACE,  /* that one access is an update, from an element that a neighbour may store */
    PACKED,    /* that loop reads blocks that a few lanes share, and works on the bytes of their words */
    FLAT_INDICES,
    CUDA, /* the source is CUDA, and its lanes wait for one another. No seed has this by itself */
    FEATURE_COUNT,
};

/* A set of features has bit 1 << feature for each. */
static inline bool features_have(uint32_t features, enum feature feature)
{
    return features >> feature & 1;
}

enum { BROAD_FEATURES = (1 << SHARED_NAMES) - 1 };

uint32_t features_of_seed(uint64_t seed);
/* Makes a set of features into that of a CUDA kernel. */
uint32_t features_for_cuda(uint64_t seed, uint32_t features);
const char *feature_name(enum feature feature);

#endif
