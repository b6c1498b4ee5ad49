/* What rocr.c and the mock of AMD's runtime agree on about the kernels of rocr.hip. */
#ifndef RH_TESTS_RELIABILITY_ROCR_KERNELS_H
#define RH_TESTS_RELIABILITY_ROCR_KERNELS_H

#include "abi/gcn.h"
#include "backend/amd/rocr.h"

/* How the mock makes a trap known. */
enum { TRAP_BY_WORD, TRAP_BY_CALLBACK };

/* What it stores for a kernel that it does not act out. */
struct sighting {
    struct rocr_dispatch dispatch;
    struct rh_gcn_hidden hidden;
    int priority;
    uint32_t mask;
};

#endif
