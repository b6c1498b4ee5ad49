/* Launches a kernel, by the rules of abi/ptx.h. */
#include <stdlib.h>
#include <string.h>

#include "abi/ptx.h"
#include "backend/nvidia/program.h"
#include "devlib/grid.h"

enum { LEAST_WAVES = 4 };

/* Leaves enough blocks for several waves, so that the last, which fills only part of the GPU, counts for little. */
static unsigned folded_width(const struct rh_gpu_program *program, const struct rh_launch *launch)
{
    if (!program->code.folds || launch->cooperative)
        return launch->grid[0];
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    uint64_t waves =
        blocks / (program->gpu->resident_threads / (launch->block[0] * launch->block[1] * launch->block[2]));
    return (unsigned)rh_divide_up(launch->grid[0], RH_MAX(RH_MIN(waves / LEAST_WAVES, program->code.folds), 1));
}

/* Returns where they end. */
static size_t put_arguments(char *buffer, const struct rh_gpu_program *program, const struct rh_launch *launch)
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

static void shape(const struct rh_gpu_program *program, const struct rh_launch *launch, CUlaunchConfig *config)
{
    const uint32_t *grid = launch->grid, *block = launch->block;
    if (!rh_ptx_must_flatten(grid, block)) {
        *config = (CUlaunchConfig){.grid = {folded_width(program, launch), grid[1], grid[2]},
                                   .block = {block[0], block[1], block[2]}};
        return;
    }
    uint64_t blocks = (uint64_t)grid[0] * grid[1] * grid[2], rows = rh_divide_up(blocks, INT32_MAX);
    uint64_t height = RH_MIN(rows, (uint64_t)RH_PTX_MAX_GRID_SIDE), depth = rh_divide_up(rows, height);
    *config = (CUlaunchConfig){.grid = {rh_divide_up(blocks, height * depth), height, depth},
                               .block = {block[0] * block[1] * block[2], 1, 1}};
}

static size_t arguments_room(const struct rh_gpu_program *program, const struct rh_launch *launch)
{
    return (launch->argument_size / sizeof(uint64_t) + 1 + program->code.member_count) * sizeof(uint64_t);
}

static hipError_t start(CUstream stream, CUfunction function, const struct rh_launch *launch, void *grid_state,
                        void *arguments)
{
    const struct rh_gpu_program *program = (const struct rh_gpu_program *)launch->program;
    uint64_t sides = 0;
    for (int axis = 3; axis--;)
        sides = sides << RH_PTX_BLOCK_BITS | (launch->block[axis] - 1);
    uint64_t hidden[RH_PTX_HIDDEN_COUNT] = {
        [RH_PTX_DATA] = (uintptr_t)program->data,
        [RH_PTX_SERVICES] = (uintptr_t)launch->services,
        [RH_PTX_GRID_STATE] = (uintptr_t)grid_state,
        [RH_PTX_GRID_WIDTH] = (uint64_t)launch->grid[1] << 32 | launch->grid[0],
        [RH_PTX_GRID_DEPTH] = sides << 32 | launch->grid[2],
        [RH_PTX_ARGUMENTS] = (uintptr_t)arguments,
    };
    uint64_t buffer[(arguments ? 0 : arguments_room(program, launch) / sizeof(uint64_t)) + RH_PTX_HIDDEN_COUNT];
    size_t offset = arguments ? 0 : rh_align_up(put_arguments((char *)buffer, program, launch), sizeof(uint64_t));
    size_t size = offset + sizeof hidden;
    memcpy((char *)buffer + offset, hidden, sizeof hidden);

    CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config;
    shape(program, launch, &config);
    config.shared_size = rh_gpu_shared_size(program, launch->dynamic_shared);
    config.stream = stream;
    config.attributes = &cooperative;
    config.attribute_count = launch->cooperative;
    void *extra[] = {(void *)CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, buffer, (void *)CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT,
                     &size, NULL};
    return RH_CU(LaunchKernelEx, &config, function, NULL, extra);
}

/* The driver takes a piece of this size along at once, and would wait for the stream over a larger one. */
static hipError_t upload_arguments(CUstream stream, const struct rh_launch *launch, char **arguments)
{
    enum { PIECE_SIZE = 32 << 10 };
    const struct rh_gpu_program *program = (const struct rh_gpu_program *)launch->program;
    char *bytes = malloc(arguments_room(program, launch));
    size_t size = bytes ? put_arguments(bytes, program, launch) : 0;
    hipError_t err = bytes ? RH_CU(MemAllocAsync, (void **)arguments, size, stream) : hipErrorOutOfMemory;
    for (size_t done = 0; !err && done < size; done += PIECE_SIZE)
        err = RH_CU(MemcpyAsync, *arguments + done, bytes + done, RH_MIN(PIECE_SIZE, size - done), stream);
    free(bytes);
    return err;
}

hipError_t rh_gpu_launch(CUstream stream, CUfunction function, const struct rh_launch *launch)
{
    void *state = NULL;
    char *arguments = NULL;
    hipError_t err = hipSuccess;
    if (launch->cooperative && !(err = RH_CU(MemAllocAsync, &state, sizeof(struct rh_grid_state), stream)))
        err = RH_CU(MemsetD8Async, state, 0, sizeof(struct rh_grid_state), stream);
    if (!err && ((const struct rh_gpu_program *)launch->program)->code.reads_arguments)
        err = upload_arguments(stream, launch, &arguments);
    if (!err)
        err = start(stream, function, launch, state, arguments);
    if (state)
        RH_CU(MemFreeAsync, state, stream);
    if (arguments)
        RH_CU(MemFreeAsync, arguments, stream);
    return err;
}
