/* A compiled kernel, for the files that load and launch it. */
#ifndef RH_BACKEND_NVIDIA_PROGRAM_H
#define RH_BACKEND_NVIDIA_PROGRAM_H

#include "backend/nvidia/nvidia.h"

struct rh_gpu_program {
    struct rh_gpu *gpu;
    const char *name;
    void *data;
    uint32_t moved_shared; /* static shared memory that lies in the dynamic */
    bool reads_shared_size;
    struct rh_code_info code;
    struct rh_program_info info;
    _Atomic size_t stack_size; /* what a thread needs */

    /* These change under the GPU's `loading`. */
    CUmodule module;              /* in the primary context */
    _Atomic(CUfunction) function; /* NULL until it is loaded there */
    CUfunction spare_functions[RH_GPU_SPARES];
    struct rh_gpu_program *next_stray; /* of those that are loaded in a spare context */
    bool is_stray, was_launched;       /* the second, in a spare context */

    _Alignas(16) char image[];
};

/* Where a program can be used. */
struct rh_gpu_place {
    CUfunction function;
    struct rh_gpu_spare *spare; /* NULL for the primary context */
};

enum rh_gpu_need {
    RH_NEED_LOADED,
    RH_NEED_LAUNCHABLE,     /* which takes a stack that is deep enough */
    RH_NEED_LAUNCHABLE_NOW, /* and in the primary context, or else it fails with hipErrorNotReady */
};

static inline bool rh_gpu_is_launchable(const struct rh_gpu_program *program)
{
    return program->function && program->stack_size <= program->gpu->stack_size;
}

/* Loads the program where that cannot hang, and makes that context current. If it succeeds, rh_gpu_vacate() follows. */
hipError_t rh_gpu_place(struct rh_gpu_program *program, enum rh_gpu_need need, struct rh_gpu_place *place);
void rh_gpu_vacate(struct rh_gpu *gpu, const struct rh_gpu_place *place);
/* Before the program is freed. */
void rh_gpu_forget_stray(struct rh_gpu_program *program);

/* The dynamic shared memory to ask the driver for. */
size_t rh_gpu_shared_size(const struct rh_gpu_program *program, size_t dynamic_shared);
/* Loads it into the current context. */
hipError_t rh_gpu_load(struct rh_gpu_program *program, CUmodule *module, CUfunction *function);
/* Needs the function's context current. */
hipError_t rh_gpu_launch(CUstream stream, CUfunction function, const struct rh_launch *launch);

#endif
