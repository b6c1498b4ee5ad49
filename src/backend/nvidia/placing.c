/* Chooses the context in which a program is loaded. The primary one cannot load while one of its kernels waits, and
 * that kernel may be waiting for this very program. If it does not end soon, the program goes to a spare context, which
 * shares the process's memory and takes turns on the GPU. That takes half a gigabyte, so it goes again, and its
 * programs move home, as soon as the GPU is idle. */
#include <string.h>
#include <unistd.h>

#include "backend/nvidia/program.h"
#include "util/clock.h"
#include "util/log.h"

enum { PATIENCE_NANOSECONDS = 250000000, PAUSE_MICROSECONDS = 100 };

/* The stack takes memory for every thread that the GPU can hold. If there is none to spare, the launch will say so. */
static void deepen_stack(struct rh_gpu_program *program, size_t wanted, _Atomic size_t *size)
{
    if (wanted <= *size)
        return;
    size_t actual = 0;
    if (!RH_CU(CtxGetLimit, &actual, CU_LIMIT_STACK_SIZE) && actual >= wanted)
        *size = actual;
    else if (!RH_CU(CtxSetLimit, CU_LIMIT_STACK_SIZE, wanted))
        *size = wanted;
    else
        program->stack_size = 0;
}

static hipError_t load_at_home(struct rh_gpu_program *program)
{
    CUfunction function;
    hipError_t err = rh_gpu_enter(program->gpu);
    if (!err && !program->function && !(err = rh_gpu_load(program, &program->module, &function)))
        program->function = function;
    return err;
}

static bool is_at_home(const struct rh_gpu_program *program, enum rh_gpu_need need)
{
    return need == RH_NEED_LOADED ? program->function != NULL : rh_gpu_is_launchable(program);
}

static hipError_t try_home(struct rh_gpu_program *program, enum rh_gpu_need need)
{
    struct rh_gpu *gpu = program->gpu;
    if (is_at_home(program, need))
        return rh_gpu_enter(gpu);
    if (!rh_gpu_begin_quiet(gpu))
        return hipErrorNotReady;
    gpu->is_stuck = false;
    hipError_t err = load_at_home(program);
    if (!err && need != RH_NEED_LOADED)
        deepen_stack(program, program->stack_size, &gpu->stack_size);
    rh_gpu_end_quiet(gpu);
    return err;
}

static size_t spare_stack_size(const struct rh_gpu_program *program, enum rh_gpu_need need)
{
    return need == RH_NEED_LOADED ? 0 : RH_MAX(program->stack_size, program->gpu->stack_size);
}

static bool add_spare(struct rh_gpu *gpu)
{
    struct rh_gpu_spare *spare = &gpu->spares[gpu->spare_count];
    CUcontext popped;
    *spare = (struct rh_gpu_spare){0};
    if (RH_CU(CtxCreate, &spare->context, CU_CTX_SCHED_BLOCKING_SYNC, gpu->device))
        return false;
    rh_cuda.CtxPopCurrent(&popped);
    rh_log("nvidia", "a kernel may be waiting, so others are loaded into a spare context");
    gpu->spare_count++;
    return true;
}

/* One that has the program ready, or else one that is idle. -1 if there is none. */
static int find_spare(const struct rh_gpu_program *program, enum rh_gpu_need need)
{
    const struct rh_gpu *gpu = program->gpu;
    int idle = -1;
    for (int i = gpu->spare_count; i--;) {
        if (program->spare_functions[i] && gpu->spares[i].stack_size >= spare_stack_size(program, need))
            return i;
        idle = gpu->spares[i].users ? idle : i;
    }
    return idle;
}

static hipError_t try_spare(struct rh_gpu_program *program, enum rh_gpu_need need, struct rh_gpu_place *place)
{
    struct rh_gpu *gpu = program->gpu;
    int index = find_spare(program, need);
    if (index < 0) {
        if (gpu->spare_count && rh_clock_now() - gpu->spare_time < PATIENCE_NANOSECONDS)
            return hipErrorNotReady;
        gpu->spare_time = rh_clock_now();
        if (gpu->spare_count == RH_GPU_SPARES || !add_spare(gpu))
            return hipErrorNotReady;
        index = gpu->spare_count - 1;
    }
    struct rh_gpu_spare *spare = &gpu->spares[index];
    hipError_t err = RH_CU(CtxSetCurrent, spare->context);
    if (!err && !program->spare_functions[index]) /* the module goes with the context */
        err = rh_gpu_load(program, &(CUmodule){NULL}, &program->spare_functions[index]);
    if (err)
        return err;
    if (!program->is_stray) {
        program->is_stray = true;
        program->next_stray = gpu->strays;
        gpu->strays = program;
    }
    deepen_stack(program, spare_stack_size(program, need), &spare->stack_size);
    program->was_launched |= need != RH_NEED_LOADED;
    spare->users++;
    gpu->spare_users++;
    gpu->spare_time = rh_clock_now();
    *place = (struct rh_gpu_place){program->spare_functions[index], spare};
    return hipSuccess;
}

hipError_t rh_gpu_place(struct rh_gpu_program *program, enum rh_gpu_need need, struct rh_gpu_place *place)
{
    struct rh_gpu *gpu = program->gpu;
    *place = (struct rh_gpu_place){0};
    hipError_t err = is_at_home(program, need) ? rh_gpu_enter(gpu) : hipErrorNotReady;
    for (uint64_t start = 0; err == hipErrorNotReady; start = start ? start : rh_clock_now()) {
        if (start && need == RH_NEED_LAUNCHABLE_NOW)
            return err;
        if (start)
            usleep(PAUSE_MICROSECONDS);
        pthread_mutex_lock(&gpu->loading);
        if ((err = try_home(program, need)) == hipErrorNotReady && start &&
            (gpu->is_stuck |= rh_clock_now() - start > PATIENCE_NANOSECONDS) &&
            (gpu->spare_count || rh_clock_now() - gpu->spare_time > PATIENCE_NANOSECONDS))
            err = try_spare(program, need, place);
        pthread_mutex_unlock(&gpu->loading);
    }
    if (!place->spare)
        place->function = program->function;
    return err;
}

void rh_gpu_vacate(struct rh_gpu *gpu, const struct rh_gpu_place *place)
{
    if (!place->spare)
        return;
    rh_gpu_enter(gpu);
    place->spare->users--;
    gpu->spare_users--;
}

void rh_gpu_forget_stray(struct rh_gpu_program *program)
{
    pthread_mutex_lock(&program->gpu->loading);
    for (struct rh_gpu_program **link = &program->gpu->strays; program->is_stray; link = &(*link)->next_stray) {
        if (*link == program) {
            *link = program->next_stray;
            program->is_stray = false;
        }
    }
    pthread_mutex_unlock(&program->gpu->loading);
}

void rh_gpu_leave_spares(struct rh_gpu *gpu)
{
    if (gpu->spare_count)
        gpu->spare_time = 0;
    gpu->is_stuck = false;
    for (; gpu->spare_count; gpu->spare_count--)
        RH_CU(CtxDestroy, gpu->spares[gpu->spare_count - 1].context);
    for (struct rh_gpu_program *program; (program = gpu->strays); gpu->strays = program->next_stray) {
        program->is_stray = false;
        memset(program->spare_functions, 0, sizeof program->spare_functions);
        if (!load_at_home(program) && program->was_launched)
            deepen_stack(program, program->stack_size, &gpu->stack_size);
    }
}
