/* Launches a kernel, by the rules of abi/gcn.h. */
#include <string.h>

#include "abi/gcn.h"
#include "backend/amd/program.h"
#include "devlib/grid.h"
#include "util/clock.h"
#include "util/log.h"

static const struct rh_amd_program *program_of(const struct rh_launch *launch)
{
    return (const struct rh_amd_program *)launch->program;
}

static uint32_t workgroup_side(const struct rh_launch *launch, int axis)
{
    if (!program_of(launch)->spreads)
        return launch->block[axis];
    return axis ? 1 : rh_gcn_spread_size(launch->block[0] * launch->block[1] * launch->block[2]);
}

static uint32_t private_limit(const struct rh_gcn_kernel *kernel)
{
    return RH_AMD_WAVE_SCRATCH / kernel->wave_size;
}

static uint32_t private_size(const struct rh_amd_gpu *gpu, const struct rh_gcn_kernel *kernel)
{
    size_t size = rh_align_up(kernel->private_size + (kernel->has_dynamic_stack ? gpu->stack_size : 0), 16);
    return (uint32_t)RH_MIN(size, private_limit(kernel));
}

static void deepen_stack(struct rh_amd_gpu *gpu)
{
    size_t size = gpu->stack_size;
    while (size < RH_RECURSIVE_STACK_SIZE &&
           !atomic_compare_exchange_weak(&gpu->stack_size, &size, RH_RECURSIVE_STACK_SIZE))
        continue;
}

/* ROCr runs fewer waves at once if it cannot get scratch memory for all, and the grid would then hang. It has 4 GiB of
 * addresses for each die, of which other rings may keep a part. */
static bool has_scratch_for_grid(struct rh_amd_gpu *gpu, const struct rh_launch *launch)
{
    const struct rh_gcn_kernel *kernel = &program_of(launch)->kernel;
    uint64_t work_items = 1, needed = private_size(gpu, kernel);
    for (int axis = 0; axis < 3; axis++) {
        work_items *= workgroup_side(launch, axis);
        needed *= launch->grid[axis];
    }
    if (!(needed *= rh_align_up(work_items, kernel->wave_size)))
        return true;
    uint32_t dies = 1;
    size_t available, total;
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_DIES, &dies);
    if (rh_amd_memory_info((struct rh_hardware *)gpu, &available, &total))
        available = total;
    uint64_t limit = RH_MIN(available, (uint64_t)RH_MAX(dies, 1) * 3 << 30);
    if (needed > limit)
        rh_log_error("the cooperative grid of kernel %s needs %llu MiB for its threads' stacks, but the GPU has %llu",
                     launch->name, (unsigned long long)needed >> 20, (unsigned long long)limit >> 20);
    return needed <= limit;
}

hipError_t rh_amd_accept_launch(struct rh_amd_gpu *gpu, const struct rh_launch *launch)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const struct rh_gcn_kernel *kernel = &program_of(launch)->kernel;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t work_items = (uint64_t)launch->grid[axis] * workgroup_side(launch, axis);
        if (work_items <= UINT32_MAX)
            continue;
        rh_log_error("kernel %s needs %llu work-items along %c, but an AMD GPU takes fewer than 2^32", launch->name,
                     (unsigned long long)work_items, 'x' + axis);
        return hipErrorInvalidConfiguration;
    }
    if (kernel->private_size > private_limit(kernel)) {
        rh_log_error("kernel %s has %u bytes of local variables a thread, but the GPU allows %u", launch->name,
                     kernel->private_size, private_limit(kernel));
        return hipErrorLaunchOutOfResources;
    }
    /* The core does not count what the compiler has added, and a packet that asks for too much stops its ring. */
    if ((uint64_t)kernel->shared_size + launch->dynamic_shared > gpu->shared_size) {
        rh_log_error("kernel %s has room for %zu bytes of dynamic shared memory, with what its barriers need",
                     launch->name, gpu->shared_size - RH_MIN(kernel->shared_size, gpu->shared_size));
        return hipErrorInvalidValue;
    }
    if (kernel->has_dynamic_stack)
        deepen_stack(gpu);
    if (launch->cooperative && !has_scratch_for_grid(gpu, launch))
        return hipErrorLaunchOutOfResources;
    if (launch->services && !gpu->has_host_atomics && !atomic_flag_test_and_set(&has_warned))
        rh_log_error("the GPU's link to the host has no atomics, so kernels' printf and assert may fail");
    return hipSuccess;
}

/* The word lasts as long as the process. */
static hipError_t ensure_trap_word(struct rh_amd_gpu *gpu)
{
    if (gpu->trapped)
        return hipSuccess;
    struct rh_amd_block block;
    hipError_t err = rh_amd_take_block(gpu, sizeof *gpu->trapped, &block);
    if (err)
        return err;
    _Atomic uint32_t *word = memset(block.bytes, 0, sizeof *word), *none = NULL;
    if (!atomic_compare_exchange_strong(&gpu->trapped, &none, word))
        rh_amd_return_block(gpu, block);
    return hipSuccess;
}

static hipError_t put_arguments(struct rh_amd_gpu *gpu, const struct rh_launch *launch, void *grid_state,
                                struct rh_amd_block *block)
{
    size_t offset = rh_align_up(launch->argument_size, sizeof(uint64_t)), size = offset + sizeof(struct rh_gcn_hidden);
    hipError_t err = ensure_trap_word(gpu);
    if (err || (err = rh_amd_take_block(gpu, RH_MAX(size, launch->argument_alignment), block)))
        return err;
    if (launch->argument_size)
        memcpy(block->bytes, launch->arguments, launch->argument_size);
    struct rh_gcn_hidden hidden = {
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .block = {(uint16_t)launch->block[0], (uint16_t)launch->block[1], (uint16_t)launch->block[2]},
        .dynamic_shared = launch->dynamic_shared,
        .cycles_a_tick = gpu->cycles_a_tick,
        .data = (uintptr_t)program_of(launch)->data,
        .services = (uintptr_t)launch->services,
        .grid_state = (uintptr_t)grid_state,
        .trapped = (uintptr_t)gpu->trapped,
    };
    memcpy(block->bytes + offset, &hidden, sizeof hidden);
    return hipSuccess;
}

static hipError_t start(struct rh_amd_queue *queue, const struct rh_launch *launch, void *grid_state)
{
    const struct rh_amd_program *program = program_of(launch);
    struct rh_amd_packet packet = {.may_wait = program->may_wait || grid_state, .ignores_mask = grid_state};
    hipError_t err = put_arguments(queue->gpu, launch, grid_state, &packet.block);
    if (err)
        return err;
    struct rocr_dispatch dispatch = {.private_size = private_size(queue->gpu, &program->kernel),
                                     .shared_size = program->kernel.shared_size + launch->dynamic_shared,
                                     .kernel = program->descriptor,
                                     .arguments = packet.block.bytes};
    for (int axis = 0; axis < 3; axis++) {
        dispatch.workgroup[axis] = (uint16_t)workgroup_side(launch, axis);
        dispatch.work_items[axis] = launch->grid[axis] * dispatch.workgroup[axis];
    }
    packet.dispatch = &dispatch;
    if ((err = rh_amd_send(queue, &packet)))
        rh_amd_return_block(queue->gpu, packet.block);
    return err;
}

hipError_t rh_amd_launch(struct rh_amd_queue *queue, const struct rh_launch *launch)
{
    return start(queue, launch, NULL);
}

static hipError_t run_grid(struct rh_amd_queue *queue, const struct rh_launch *launch, void *multi_grid)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    struct rh_grid_state state = {.rank = launch->grid_rank, .multi_grid = multi_grid};
    hipError_t err = gpu->grid_state
                         ? hipSuccess
                         : RH_HSA(amd_memory_pool_allocate, gpu->device_pool, sizeof state, 0, &gpu->grid_state);
    struct rh_amd_place place = {{.address = gpu->grid_state}, gpu};
    if (err || (err = rh_amd_upload(queue, &place, &state, sizeof state, sizeof state)))
        return err;
    for (uint64_t began = rh_clock_now(); (err = start(queue, launch, gpu->grid_state)) == hipErrorNotReady;)
        rh_amd_pause(began);
    hipError_t ended = rh_amd_drain(queue, RH_AMD_SLEEP);
    return err ? err : ended;
}

/* Two grids at once might each get only a part of the room that they need. */
hipError_t rh_amd_cooperate(struct rh_amd_queue *queue, const struct rh_launch *launch)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    void *multi_grid = NULL;
    hipError_t err = launch->multi_grid
                         ? rh_amd_lock_pages(gpu, launch->multi_grid, sizeof *launch->multi_grid, &multi_grid)
                         : hipSuccess;
    if (err)
        return err;
    pthread_mutex_lock(&gpu->cooperating);
    err = run_grid(queue, launch, multi_grid);
    pthread_mutex_unlock(&gpu->cooperating);
    if (multi_grid)
        RH_HSA(amd_memory_unlock, launch->multi_grid);
    return err;
}
