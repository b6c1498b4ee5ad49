/* A queue is a CUDA stream, and a marker a CUDA event. */
#include <stdlib.h>

#include "backend/nvidia/nvidia.h"
#include "devlib/grid.h"

static struct rh_gpu_queue *queue_of(struct rh_queue *queue)
{
    return (struct rh_gpu_queue *)queue;
}

static struct rh_gpu_marker *marker_of(struct rh_marker *marker)
{
    return (struct rh_gpu_marker *)marker;
}

hipError_t rh_nvidia_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **queue)
{
    struct rh_gpu_queue *made = calloc(1, sizeof *made);
    if (!made)
        return hipErrorOutOfMemory;
    made->gpu = rh_gpu_of(hardware);
    hipError_t err = RH_GPU_CALL(made->gpu, StreamCreateWithPriority, &made->stream, CU_STREAM_NON_BLOCKING, priority);
    if (err == hipSuccess)
        *queue = (struct rh_queue *)made;
    else
        free(made);
    return err;
}

void rh_nvidia_queue_destroy(struct rh_queue *queue)
{
    RH_GPU_CALL(queue_of(queue)->gpu, StreamDestroy, queue_of(queue)->stream);
    free(queue);
}

static hipError_t note_wait(struct rh_gpu *gpu, hipError_t status)
{
    if (status != hipSuccess && status != hipErrorNotReady)
        gpu->has_failed = true;
    return status;
}

/* A wait for the device visits every stream, and most are idle. */
hipError_t rh_nvidia_queue_wait(struct rh_queue *queue, bool block)
{
    struct rh_gpu_queue *self = queue_of(queue);
    uint64_t submitted = self->submitted;
    if (self->finished == submitted && !self->gpu->has_failed)
        return hipSuccess;
    hipError_t err = block ? RH_GPU_CALL(self->gpu, StreamSynchronize, self->stream)
                           : RH_GPU_CALL(self->gpu, StreamQuery, self->stream);
    if (err == hipSuccess)
        atomic_store_explicit(&self->finished, submitted, memory_order_release);
    return note_wait(self->gpu, err);
}

static hipError_t launch_cooperatively(CUstream stream, const struct rh_launch *launch)
{
    void *state;
    hipError_t err = RH_CU(MemAllocAsync, &state, sizeof(struct rh_grid_state), stream);
    if (err != hipSuccess)
        return err;
    err = RH_CU(MemsetD8Async, state, 0, sizeof(struct rh_grid_state), stream);
    if (err == hipSuccess)
        err = rh_gpu_launch(stream, launch, state);
    RH_CU(MemFreeAsync, state, stream);
    return err;
}

static hipError_t copy_memory(struct rh_gpu *gpu, CUstream stream, const struct rh_command *command)
{
    hipError_t status;
    return command->awaited && rh_gpu_stage(gpu, stream, &command->copy, &status) ? status
                                                                                  : rh_gpu_copy(stream, &command->copy);
}

static void run_host_call(CUstream stream, CUresult status, void *context)
{
    (void)stream;
    (void)status;
    struct rh_host_call call = *(struct rh_host_call *)context;
    free(context);
    call.function(call.context);
}

/* Unlike a host function, a callback runs after a fault too. */
static hipError_t call_host(CUstream stream, const struct rh_host_call *call)
{
    struct rh_host_call *copy = malloc(sizeof *copy);
    if (!copy)
        return hipErrorOutOfMemory;
    *copy = *call;
    hipError_t err = RH_CU(StreamAddCallback, stream, run_host_call, copy, 0);
    if (err != hipSuccess)
        free(copy);
    return err;
}

static hipError_t prefetch(CUstream stream, const struct rh_prefetch *range)
{
    CUdevice device = range->target ? rh_gpu_of(range->target)->device : CU_DEVICE_CPU;
    return RH_CU(MemPrefetchAsync, (void *)range->address, range->size, device, stream);
}

hipError_t rh_gpu_submit(struct rh_gpu *gpu, CUstream stream, const struct rh_command *command)
{
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        return command->launch.cooperative ? launch_cooperatively(stream, &command->launch)
                                           : rh_gpu_launch(stream, &command->launch, NULL);
    case RH_COMMAND_COPY:
        return copy_memory(gpu, stream, command);
    case RH_COMMAND_FILL:
        return rh_gpu_fill(stream, &command->fill);
    case RH_COMMAND_HOST_CALL:
        return call_host(stream, &command->host_call);
    case RH_COMMAND_RECORD:
        return RH_CU(EventRecord, marker_of(command->marker)->event, stream);
    case RH_COMMAND_WAIT:
        return RH_CU(StreamWaitEvent, stream, marker_of(command->marker)->event, 0);
    case RH_COMMAND_WRITE_VALUE:
    case RH_COMMAND_WAIT_VALUE:
        return rh_gpu_value(gpu, stream, &command->value, command->kind == RH_COMMAND_WRITE_VALUE);
    case RH_COMMAND_PREFETCH:
        return prefetch(stream, &command->prefetch);
    case RH_COMMAND_REPLAY:
        return RH_CU(GraphLaunch, (CUgraphExec)command->replay, stream);
    case RH_COMMAND_RETIRE:
        break;
    }
    return hipErrorInvalidValue;
}

hipError_t rh_nvidia_submit(struct rh_queue *queue, const struct rh_command *command)
{
    struct rh_gpu_queue *self = queue_of(queue);
    /* A host function may start before its submission returns, and must not find its queue idle. */
    if (command->kind == RH_COMMAND_HOST_CALL)
        self->submitted++;
    hipError_t err = rh_gpu_enter(self->gpu);
    if (err == hipSuccess)
        err = rh_gpu_submit(self->gpu, self->stream, command);
    atomic_store_explicit(&self->submitted, self->submitted + 1, memory_order_release); /* one thread at a time */
    return err;
}

hipError_t rh_nvidia_marker_create(struct rh_hardware *hardware, bool timed, struct rh_marker **marker)
{
    struct rh_gpu_marker *made = malloc(sizeof *made);
    if (!made)
        return hipErrorOutOfMemory;
    made->gpu = rh_gpu_of(hardware);
    hipError_t err = RH_GPU_CALL(made->gpu, EventCreate, &made->event, timed ? 0 : CU_EVENT_DISABLE_TIMING);
    if (err == hipSuccess)
        *marker = (struct rh_marker *)made;
    else
        free(made);
    return err;
}

void rh_nvidia_marker_destroy(struct rh_marker *marker)
{
    RH_GPU_CALL(marker_of(marker)->gpu, EventDestroy, marker_of(marker)->event);
    free(marker);
}

hipError_t rh_nvidia_marker_wait(struct rh_marker *marker, bool block)
{
    struct rh_gpu_marker *self = marker_of(marker);
    return note_wait(self->gpu, block ? RH_GPU_CALL(self->gpu, EventSynchronize, self->event)
                                      : RH_GPU_CALL(self->gpu, EventQuery, self->event));
}

hipError_t rh_nvidia_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds)
{
    return RH_GPU_CALL(marker_of(start)->gpu, EventElapsedTime, milliseconds, marker_of(start)->event,
                       marker_of(end)->event);
}
