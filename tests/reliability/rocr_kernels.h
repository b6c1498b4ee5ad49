/* What rocr.c and the mock of AMD's runtime agree on about the kernels of rocr.hip. */
#ifndef RH_TESTS_RELIABILITY_ROCR_KERNELS_H
#define RH_TESTS_RELIABILITY_ROCR_KERNELS_H

#include "abi/gcn.h"
#include "backend/amd/rocr.h"

/* How the mock makes a trap known. The last kernel runs until another is being loaded. */
enum { TRAP_BY_WORD, TRAP_BY_CALLBACK, TRAP_DURING_LOAD };

/* When it reports a bad address. For the later two it sets the kernel's word and stops the GPU, but says nothing until
 * a call is stuck on that. The last traps as well. */
enum { STRAY_AT_ONCE, STRAY_LATE, STRAY_LATE_AND_TRAP };

/* What it stores for a kernel that it does not act out. */
struct sighting {
    struct rocr_dispatch dispatch;
    struct rh_gcn_hidden hidden;
    int priority;
    uint32_t mask;
};

#endif
