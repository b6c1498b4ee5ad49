/* A fault ends all of a GPU's work. ROCr reports one on a thread of its own, where it is only noted. The next thread
 * that asks stops the rings, so that no kernel is still running when the program frees its memory. */
#include "backend/amd/amd.h"
#include "util/clock.h"
#include "util/log.h"

#define COPY_PATIENCE UINT64_C(10000000000) /* nanoseconds */

/* The kernel's driver has taken the process's queues off the GPU, and ROCr would not report another fault. */
static atomic_int loss;

bool rh_amd_fail(struct rh_amd_gpu *gpu, hipError_t fault)
{
    return atomic_compare_exchange_strong(&gpu->fault, &(int){0}, fault);
}

/* ROCr ends the process unless this returns success. */
static rocr_status take_event(const struct rocr_event *event, void *context)
{
    (void)context;
    if (event->type == ROCR_EVENT_MEMORY_FAULT)
        rh_log_error("the GPU may not use the address %#llx", (unsigned long long)event->address);
    else if (event->type == ROCR_EVENT_HARDWARE_EXCEPTION)
        rh_log_error("the GPU has hung or failed, and its driver has reset it");
    else
        return ROCR_SUCCESS; /* the call that caused it fails */
    loss = event->type == ROCR_EVENT_MEMORY_FAULT ? hipErrorIllegalAddress : hipErrorLaunchFailure;
    for (int i = 0; i < rh_amd_gpu_count; i++)
        rh_amd_fail(&rh_amd_gpus[i], loss);
    return ROCR_SUCCESS;
}

hipError_t rh_amd_watch_memory(void)
{
    return RH_HSA(amd_register_system_event_handler, take_event, NULL);
}

void rh_amd_ring_failed(rocr_status status, struct rocr_queue *queue, void *gpu)
{
    (void)queue;
    hipError_t fault = hipErrorLaunchFailure;
    if (status == ROCR_MEMORY_FAULT || status == ROCR_APERTURE_VIOLATION)
        fault = hipErrorIllegalAddress;
    else if (status == ROCR_OUT_OF_RESOURCES || status == ROCR_OUT_OF_REGISTERS || status == ROCR_INVALID_ALLOCATION)
        fault = hipErrorLaunchOutOfResources;
    if (rh_amd_fail(gpu, fault) && status != ROCR_EXCEPTION) /* which is a trap */
        rh_log_error("the GPU has stopped a kernel: %s", rh_rocr_describe(status));
}

/* Destroying a queue ends its kernels, and waits for ROCr's handler of the fault. After a loss it may never return.
 * Copies cannot be called back, so those that wait for a kernel are let go, once no kernel is left to see that. */
static void halt_locked(struct rh_amd_gpu *gpu)
{
    for (struct rh_amd_ring *ring = gpu->rings; ring < gpu->rings + RH_AMD_MAX_RINGS; ring++)
        if (ring->queue && !loss)
            RH_HSA(queue_destroy, ring->queue);
    for (struct rh_amd_ring *ring = gpu->rings; ring < gpu->rings + RH_AMD_MAX_RINGS; ring++) {
        for (const struct rh_amd_step *step = ring->line.first; step; step = step->next)
            rh_rocr.signal_store_screlease(step->signal, 0);
        rh_amd_retire_locked(gpu, &ring->line);
        *ring = (struct rh_amd_ring){0};
    }
    for (uint64_t start = rh_clock_now(); !loss; rh_amd_pause(start)) {
        rh_amd_retire_locked(gpu, &gpu->copies);
        if (!gpu->copies.first)
            break;
        if (rh_clock_now() - start > COPY_PATIENCE)
            loss = gpu->fault;
    }
}

hipError_t rh_amd_check(struct rh_amd_gpu *gpu)
{
    const _Atomic uint32_t *trapped = gpu->trapped;
    if (trapped && *trapped)
        rh_amd_fail(gpu, hipErrorLaunchFailure);
    hipError_t fault = gpu->fault;
    if (!fault || gpu->is_halted)
        return fault;
    pthread_mutex_lock(&gpu->lock);
    if (gpu->fault && !gpu->is_halted) {
        halt_locked(gpu);
        gpu->is_halted = true;
    }
    pthread_mutex_unlock(&gpu->lock);
    return fault;
}

hipError_t rh_amd_recover(struct rh_amd_gpu *gpu)
{
    if (!rh_amd_check(gpu))
        return hipSuccess;
    if (loss) {
        rh_log_error("AMD's driver does not let this process use the GPU again after such a fault");
        return loss;
    }
    pthread_mutex_lock(&gpu->lock);
    if (gpu->trapped)
        *gpu->trapped = 0;
    gpu->fault = loss;
    gpu->is_halted = false;
    pthread_mutex_unlock(&gpu->lock);
    return hipSuccess;
}
