/* Finds the GPUs, keeps their contexts, and gathers the back end's table. */
#include <stdio.h>
#include <stdlib.h>

#include "backend/nvidia/nvidia.h"
#include "util/log.h"

enum { COMPUTE_CAPABILITY_MAJOR = 75, OLDEST_MAJOR = 7, MAX_GPUS = 256, USUAL_STACK_SIZE = 1024 };

/* Those of the driver's devices that are new enough. */
static CUdevice usable[MAX_GPUS];

static int probe(char *reason, size_t reason_size)
{
    int found = 0, count = 0;
    enum rh_cuda_state state = rh_cuda_load(reason, reason_size);
    if (state != RH_CUDA_READY)
        return state == RH_CUDA_UNUSABLE ? RH_DEVICES_UNUSABLE : 0;
    rh_cuda.DeviceGetCount(&found);
    for (int i = 0; i < found && count < MAX_GPUS; i++) {
        int major = 0;
        if (rh_cuda.DeviceGet(&usable[count], i) == CUDA_SUCCESS)
            rh_cuda.DeviceGetAttribute(&major, COMPUTE_CAPABILITY_MAJOR, usable[count]);
        count += major >= OLDEST_MAJOR;
    }
    if (!count)
        snprintf(reason, reason_size, "%s",
                 found ? "the GPU is older than compute capability 7.0 (Volta)" : "the NVIDIA driver sees no GPU");
    return count || !found ? count : RH_DEVICES_UNUSABLE;
}

static hipError_t open_gpu(int index, struct rh_hardware_info *info, struct rh_hardware **hardware)
{
    struct rh_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return hipErrorOutOfMemory;
    gpu->device = usable[index];
    hipError_t err = rh_gpu_describe(gpu, info);
    if (err != hipSuccess) {
        free(gpu);
        return err;
    }
    pthread_mutex_init(&gpu->lock, NULL);
    pthread_mutex_init(&gpu->loading, NULL);
    pthread_rwlock_init(&gpu->quiet, NULL);
    gpu->stack_size = USUAL_STACK_SIZE;
    *hardware = (struct rh_hardware *)gpu;
    return hipSuccess;
}

static hipError_t retain_context(struct rh_gpu *gpu, CUcontext *context)
{
    hipError_t err = hipSuccess;
    gpu->is_in_use = true;
    pthread_mutex_lock(&gpu->lock);
    *context = atomic_load(&gpu->context);
    if (!*context)
        err = RH_CU(DevicePrimaryCtxRetain, context, gpu->device);
    if (err == hipSuccess)
        atomic_store(&gpu->context, *context);
    pthread_mutex_unlock(&gpu->lock);
    return err;
}

hipError_t rh_gpu_enter(struct rh_gpu *gpu)
{
    CUcontext context = atomic_load_explicit(&gpu->context, memory_order_acquire);
    hipError_t err = context ? hipSuccess : retain_context(gpu, &context);
    return err == hipSuccess ? RH_CU(CtxSetCurrent, context) : err;
}

static bool is_in_use(struct rh_hardware *hardware)
{
    return rh_gpu_of(hardware)->is_in_use;
}

static hipError_t set_stack_size(struct rh_hardware *hardware, size_t size)
{
    struct rh_gpu *gpu = rh_gpu_of(hardware);
    hipError_t err = RH_GPU_CALL(gpu, CtxSetLimit, CU_LIMIT_STACK_SIZE, size);
    if (!err)
        gpu->stack_size = size;
    return err;
}

static hipError_t get_stack_size(struct rh_hardware *hardware, size_t *size)
{
    return RH_GPU_CALL(rh_gpu_of(hardware), CtxGetLimit, size, CU_LIMIT_STACK_SIZE);
}

/* HIP numbers the ways of waiting as CUDA does. */
static hipError_t set_schedule(struct rh_hardware *hardware, unsigned schedule)
{
    return RH_CU(DevicePrimaryCtxSetFlags, rh_gpu_of(hardware)->device, schedule);
}

/* A sound context is left alone, since other libraries may have memory in it. */
static hipError_t reset(struct rh_hardware *hardware)
{
    struct rh_gpu *gpu = rh_gpu_of(hardware);
    if (gpu->loss)
        return gpu->loss;
    set_schedule(hardware, hipDeviceScheduleAuto);
    if (!atomic_load(&gpu->context))
        return hipSuccess;
    rh_gpu_sweep(gpu);
    pthread_mutex_lock(&gpu->loading);
    rh_gpu_leave_spares(gpu);
    pthread_mutex_unlock(&gpu->loading);
    gpu->fault = hipSuccess;
    if (rh_gpu_enter(gpu) == hipSuccess && rh_cuda.CtxSynchronize() == CUDA_SUCCESS)
        return gpu->stack_size == USUAL_STACK_SIZE ? hipSuccess : set_stack_size(hardware, USUAL_STACK_SIZE);
    pthread_mutex_lock(&gpu->lock);
    rh_cuda.CtxSetCurrent(NULL);
    rh_cuda.DevicePrimaryCtxRelease(gpu->device);
    rh_cuda.DevicePrimaryCtxReset(gpu->device);
    atomic_store(&gpu->context, NULL);
    gpu->stack_size = USUAL_STACK_SIZE;
    free(gpu->staging);
    gpu->staging = NULL;
    pthread_mutex_unlock(&gpu->lock);

    gpu->loss = rh_gpu_enter(gpu);
    if (gpu->loss)
        rh_log_error("the NVIDIA driver does not let this process use the GPU again after a kernel's fault");
    return gpu->loss;
}

static bool can_reach_peer(struct rh_hardware *hardware, struct rh_hardware *peer)
{
    int can = 0;
    return RH_CU(DeviceCanAccessPeer, &can, rh_gpu_of(hardware)->device, rh_gpu_of(peer)->device) == hipSuccess && can;
}

static hipError_t set_peer_access(struct rh_hardware *hardware, struct rh_hardware *peer, bool enabled)
{
    hipError_t err = rh_gpu_enter(rh_gpu_of(peer));
    if (err != hipSuccess)
        return err;
    CUcontext context = atomic_load(&rh_gpu_of(peer)->context);
    err = enabled ? RH_GPU_CALL(rh_gpu_of(hardware), CtxEnablePeerAccess, context, 0)
                  : RH_GPU_CALL(rh_gpu_of(hardware), CtxDisablePeerAccess, context);
    /* The core has checked its own record, so another user of the context got there first. */
    return err == hipErrorPeerAccessAlreadyEnabled || err == hipErrorPeerAccessNotEnabled ? hipSuccess : err;
}

const struct rh_backend rh_nvidia_backend = {
    .name = "nvidia",
    .probe = probe,
    .open = open_gpu,
    .reset = reset,
    .set_stack_size = set_stack_size,
    .get_stack_size = get_stack_size,
    .set_schedule = set_schedule,
    .activity = rh_nvidia_activity,
    .memory_info = rh_nvidia_memory_info,
    .allocate = rh_nvidia_allocate,
    .free = rh_nvidia_free,
    .pin = rh_nvidia_pin,
    .unpin = rh_nvidia_unpin,
    .advise = rh_nvidia_advise,
    .can_reach_peer = can_reach_peer,
    .set_peer_access = set_peer_access,
    .export_memory = rh_nvidia_export_memory,
    .import_memory = rh_nvidia_import_memory,
    .close_memory = rh_nvidia_close_memory,
    .virtual_memory = &rh_nvidia_virtual_memory,
    .queue_create = rh_nvidia_queue_create,
    .queue_destroy = rh_nvidia_queue_destroy,
    .submit = rh_nvidia_submit,
    .queue_wait = rh_nvidia_queue_wait,
    .marker_create = rh_nvidia_marker_create,
    .marker_destroy = rh_nvidia_marker_destroy,
    .marker_wait = rh_nvidia_marker_wait,
    .marker_elapsed = rh_nvidia_marker_elapsed,
    .assemble = rh_nvidia_assemble,
    .is_in_use = is_in_use,
    .program_load = rh_nvidia_program_load,
    .program_unload = rh_nvidia_program_unload,
    .occupancy = rh_nvidia_occupancy,
    .can_replay = rh_nvidia_can_replay,
    .replay_make = rh_nvidia_replay_make,
    .replay_destroy = rh_nvidia_replay_destroy,
};
