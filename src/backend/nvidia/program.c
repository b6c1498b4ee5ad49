/* Loads and launches kernels, by the rules of compiler/ptx/abi.h. Each is a CUDA module of its own. */
#include <stdlib.h>
#include <string.h>

#include "backend/nvidia/nvidia.h"
#include "compiler/ptx/abi.h"
#include "util/macros.h"

enum { RECURSIVE_STACK_SIZE = 4096, LEAST_WAVES = 4, MAX_PARAMETER_SIZE = 32764 };

struct program {
    CUmodule module;
    CUfunction function;
    void *data;
    uint32_t moved_shared; /* static shared memory that lies in the dynamic */
    struct rh_code_info code;
    uint64_t wave; /* threads that the GPU holds at once */
};

static hipError_t describe(struct rh_gpu *gpu, CUfunction function, struct rh_program_info *info)
{
    int private_size = 0, shared_size = 0;
    const struct {
        int attribute, *value;
    } wanted[] = {
        {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &info->max_threads},
        {CU_FUNC_ATTRIBUTE_NUM_REGS, &info->registers},
        {CU_FUNC_ATTRIBUTE_BINARY_VERSION, &info->binary_version},
        {CU_FUNC_ATTRIBUTE_PTX_VERSION, &info->ptx_version},
        {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &private_size},
        {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &shared_size},
    };
    for (size_t i = 0; i < RH_COUNT(wanted); i++) {
        hipError_t err = RH_CU(FuncGetAttribute, wanted[i].value, wanted[i].attribute, function);
        if (err != hipSuccess)
            return err;
    }
    info->private_size = (size_t)private_size;
    /* HIP programs do not ask before they use more than 48 KiB. */
    return RH_CU(FuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                 gpu->shared_limit - shared_size);
}

/* The unoptimised frames of recursion are larger than the program's author reckoned with. And a launch that has to
 * deepen the stack waits for the GPU, as loading does anyway. The stack takes memory for every thread that the GPU can
 * hold, so if there is none to spare it stays as it is. */
static void deepen_stack(size_t wanted)
{
    size_t size;
    if (wanted && wanted <= RECURSIVE_STACK_SIZE && RH_CU(CtxGetLimit, &size, CU_LIMIT_STACK_SIZE) == hipSuccess &&
        size < wanted)
        (void)RH_CU(CtxSetLimit, CU_LIMIT_STACK_SIZE, wanted);
}

hipError_t rh_nvidia_program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                                  struct rh_program_info *info, struct rh_program **program)
{
    struct program *made = calloc(1, sizeof *made);
    if (!made)
        return hipErrorOutOfMemory;
    uint32_t static_shared = source->code->info.static_shared;
    made->data = source->data;
    made->code = source->code->info;
    made->wave = rh_gpu_of(hardware)->resident_threads;
    made->moved_shared = static_shared > RH_PTX_MAX_STATIC_SHARED ? static_shared : 0;
    hipError_t err = RH_GPU_CALL(rh_gpu_of(hardware), ModuleLoadData, &made->module, source->code->bytes);
    if (err == hipSuccess)
        err = RH_CU(ModuleGetFunction, &made->function, made->module, rh_ptx_entry_name(source->name));
    if (err == hipSuccess)
        err = describe(rh_gpu_of(hardware), made->function, info);
    if (err == hipSuccess)
        deepen_stack(source->code->info.recurses ? RECURSIVE_STACK_SIZE : info->private_size);
    if (err == hipSuccess)
        *program = (struct rh_program *)made;
    else
        rh_nvidia_program_unload(hardware, (struct rh_program *)made);
    return err;
}

void rh_nvidia_program_unload(struct rh_hardware *hardware, struct rh_program *program)
{
    struct program *self = (struct program *)program;
    if (self->module)
        RH_GPU_CALL(rh_gpu_of(hardware), ModuleUnload, self->module);
    free(self);
}

hipError_t rh_nvidia_occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                               size_t dynamic_shared, int *blocks)
{
    struct program *self = (struct program *)program;
    return RH_GPU_CALL(rh_gpu_of(hardware), OccupancyMaxActiveBlocksPerMultiprocessor, blocks, self->function, threads,
                       dynamic_shared + self->moved_shared);
}

/* Leaves enough blocks for several waves, so that the last, which fills only part of the GPU, counts for little. */
static unsigned folded_width(const struct program *program, const struct rh_launch *launch)
{
    if (!program->code.folds || launch->cooperative)
        return launch->grid[0];
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    uint64_t waves = blocks / (program->wave / (launch->block[0] * launch->block[1] * launch->block[2]));
    return (unsigned)rh_divide_up(launch->grid[0], RH_MAX(RH_MIN(waves / LEAST_WAVES, program->code.folds), 1));
}

/* Returns where they end. */
static size_t put_arguments(char *buffer, const struct program *program, const struct rh_launch *launch)
{
    size_t end = launch->argument_size;
    if (end)
        memcpy(buffer, launch->arguments, end);
    for (uint32_t i = 0; i < program->code.member_count; i++) {
        struct rh_argument_member member = program->code.members[i];
        end = rh_align_up(end, member.size) + member.size;
        memcpy(buffer + end - member.size, buffer + member.offset, member.size);
    }
    return end;
}

hipError_t rh_gpu_launch(CUstream stream, const struct rh_launch *launch, void *grid_state)
{
    const struct program *program = (const struct program *)launch->program;
    void *hidden[RH_PTX_HIDDEN_COUNT] = {
        [RH_PTX_DATA] = program->data,
        [RH_PTX_SERVICES] = launch->services,
        [RH_PTX_GRID_STATE] = grid_state,
        [RH_PTX_GRID_WIDTH] = (void *)(uintptr_t)launch->grid[0],
    };
    if (launch->argument_size > MAX_PARAMETER_SIZE - sizeof hidden)
        return hipErrorInvalidValue;
    uint64_t buffer[launch->argument_size / sizeof(uint64_t) + 1 + program->code.member_count + RH_PTX_HIDDEN_COUNT];
    size_t offset = rh_align_up(put_arguments((char *)buffer, program, launch), sizeof(void *));
    size_t size = offset + sizeof hidden;
    memcpy((char *)buffer + offset, hidden, sizeof hidden);

    CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {
        .grid = {folded_width(program, launch), launch->grid[1], launch->grid[2]},
        .block = {launch->block[0], launch->block[1], launch->block[2]},
        .shared_size = launch->dynamic_shared + program->moved_shared,
        .stream = stream,
        .attributes = &cooperative,
        .attribute_count = launch->cooperative,
    };
    void *extra[] = {(void *)CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, buffer, (void *)CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT,
                     &size, NULL};
    return RH_CU(LaunchKernelEx, &config, program->function, NULL, extra);
}
