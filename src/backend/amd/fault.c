/* A fault ends all of a GPU's work. The first thread to learn of it stops the rings, so that no kernel is still running
 * when the program frees its memory. That cannot be ROCr's own thread, on which it reports one. */
#include <stdlib.h>

#include "backend/amd/amd.h"
#include "system/thread.h"
#include "util/clock.h"
#include "util/log.h"

#define COPY_PATIENCE UINT64_C(10000000000) /* nanoseconds */

/* The kernel's driver has taken the process's queues off the GPU, and ROCr would not report another fault. */
static atomic_int loss;

/* Announces the loss, and the end of a risky call. */
static pthread_mutex_t news_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER;

struct risk {
    void (*call)(void *context);
    void *context;
    bool is_over; /* for the caller or for its thread; the other frees this */
};

hipError_t rh_amd_loss(void)
{
    return loss;
}

static void lose(hipError_t fault)
{
    pthread_mutex_lock(&news_lock);
    loss = fault;
    pthread_cond_broadcast(&news);
    pthread_mutex_unlock(&news_lock);
}

static void *take_risk(void *context)
{
    struct risk *risk = context;
    risk->call(risk->context);
    pthread_mutex_lock(&news_lock);
    if (risk->is_over)
        free(risk);
    else
        risk->is_over = true;
    pthread_cond_broadcast(&news);
    pthread_mutex_unlock(&news_lock);
    return NULL;
}

/* The driver stops the queues well before ROCr reports why, so asking first is not enough. */
bool rh_amd_risk(void (*call)(void *context), void *context)
{
    struct risk *risk = malloc(sizeof *risk);
    if (risk)
        *risk = (struct risk){call, context, false};
    if (!risk || !rh_thread_start("rosehip-rocr", take_risk, risk)) {
        free(risk);
        call(context);
        return true;
    }
    pthread_mutex_lock(&news_lock);
    while (!risk->is_over && !loss)
        pthread_cond_wait(&news, &news_lock);
    bool has_returned = risk->is_over;
    risk->is_over = true;
    pthread_mutex_unlock(&news_lock);
    if (has_returned)
        free(risk);
    return has_returned;
}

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
    lose(event->type == ROCR_EVENT_MEMORY_FAULT ? hipErrorIllegalAddress : hipErrorLaunchFailure);
    return ROCR_SUCCESS;
}

hipError_t rh_amd_watch_memory(void)
{
    return RH_HSA(amd_register_system_event_handler, take_event, NULL);
}

static void *halt(void *gpu)
{
    rh_amd_check(gpu);
    return NULL;
}

/* The program's threads may all be inside ROCr, behind a copy that waits for the kernel, so another is started. */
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
    rh_thread_start("rosehip-halt", halt, gpu);
}

static void destroy_queue(void *queue)
{
    RH_HSA(queue_destroy, queue);
}

/* Destroying a queue ends its kernels, and waits for ROCr's handler of the fault. After a loss it may never return.
 * Copies cannot be called back, so those that wait for a kernel are let go, once no kernel is left to see that. */
static void halt_locked(struct rh_amd_gpu *gpu)
{
    for (struct rh_amd_ring *ring = gpu->rings; ring < gpu->rings + RH_AMD_MAX_RINGS; ring++)
        if (ring->queue && !loss)
            rh_amd_risk(destroy_queue, ring->queue);
    for (struct rh_amd_ring *ring = gpu->rings; ring < gpu->rings + RH_AMD_MAX_RINGS; ring++) {
        for (const struct rh_amd_step *step = ring->line.first; step; step = step->next)
            rh_rocr.signal_store_screlease(step->signal, 0);
        rh_amd_retire_locked(gpu, &ring->line);
        *ring = (struct rh_amd_ring){0};
    }
    for (uint64_t start = rh_clock_now(); !loss; rh_amd_pause(start)) {
        rh_amd_retire_copies_locked(gpu);
        if (!gpu->copies.first)
            break;
        if (rh_clock_now() - start > COPY_PATIENCE)
            lose(gpu->fault);
    }
}

hipError_t rh_amd_check(struct rh_amd_gpu *gpu)
{
    const _Atomic uint32_t *trapped = gpu->trapped;
    if (trapped && *trapped)
        rh_amd_fail(gpu, hipErrorLaunchFailure);
    if (loss)
        rh_amd_fail(gpu, loss);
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
