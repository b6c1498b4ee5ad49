#ifndef RH_BACKEND_AMD_PROGRAM_H
#define RH_BACKEND_AMD_PROGRAM_H

#include "backend/amd/amd.h"
#include "format/gcn_image.h"

struct rh_amd_program {
    struct rh_gcn_kernel kernel;
    uint64_t descriptor; /* its address on the GPU */
    void *data;
    bool spreads, may_wait;
    rocr_agent agent;
    rocr_status status; /* of placing it on that GPU */
    rocr_reader reader;
    rocr_executable executable;
    struct rh_amd_program *next;
    _Alignas(16) char image[]; /* ROCr and debuggers go on reading it */
};

#endif
