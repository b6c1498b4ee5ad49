/* One way to run the benchmarks. Each lives in a process of its own, so its state is global. */
#ifndef RH_BENCH_PEERS_PEER_H
#define RH_BENCH_PEERS_PEER_H

#include "../suite/suite.h"

/* A function that fails has called peer_fail(). */
struct peer {
    const char *name;
    /* Finds the device, and describes it. */
    bool (*open)(char *description, size_t capacity);
    /* Makes this the kernel that `launch` starts. Its time counts towards the first launch. */
    bool (*load)(const struct benchmark *benchmark);
    bool (*allocate)(size_t size, void **array);
    void (*release)(void *array);
    /* These two return when the copy is done. */
    bool (*upload)(void *array, const void *from, size_t size);
    bool (*download)(void *to, void *array, size_t size);
    /* May return before the kernel has run. The problem's arrays are from `allocate`. */
    bool (*launch)(struct problem *problem);
    bool (*wait)(void);
    /* Optional, as a pair. Captures a chain of launches as the graph that `replay` starts. */
    bool (*capture)(struct problem *problem, int launches);
    bool (*replay)(void);
};

extern const struct peer rosehip_peer, shipped_peer, pocl_peer, intel_peer, oclgrind_peer, nvcc_peer, openmp_peer;

/* Records why, and returns false. */
__attribute__((format(printf, 1, 2))) bool peer_fail(const char *format, ...);

/* Reads a file from the folder of this program, and adds a zero byte. The caller frees it. NULL on failure. */
char *peer_read(const char *name);

struct peer_symbol {
    const char *name;
    void *address; /* of the function pointer to set */
};

/* Loads a library at run time, so that a machine without it lacks only that peer. The list ends with a NULL name. */
bool peer_import(const char *library, const struct peer_symbol *symbols);

/* The address of each argument's value, as the HIP and CUDA module interfaces take them. */
void peer_addresses(struct problem *problem, void *addresses[MAX_ARGUMENTS]);

/* Why the last function failed. */
const char *peer_failure(void);

#endif
