#include "core/graph/work.h"

#include <stdlib.h>
#include <string.h>

#include "core/device/chip.h"
#include "core/graph/buffer.h"
#include "core/module/module.h"
#include "core/stream/event.h"

static _Atomic uint64_t lives[RH_MAX_DEVICES];

struct rh_work *rh_work_create(hipGraphNodeType type, struct rh_device *device, size_t command_count,
                               size_t storage_size)
{
    size_t size =
        rh_align_up(sizeof(struct rh_work) + command_count * sizeof(struct rh_command), _Alignof(max_align_t));
    struct rh_work *work = calloc(1, size + storage_size);
    if (!work)
        return NULL;
    work->references = 1;
    work->params.type = type;
    work->device = device;
    work->life = device ? lives[device->ordinal] : 0;
    work->storage = (char *)work + size;
    work->command_count = command_count;
    return work;
}

struct rh_work *rh_work_retain(struct rh_work *work)
{
    work->references++;
    return work;
}

void rh_work_release(struct rh_work *work)
{
    if (!work || --work->references)
        return;
    if (work->buffer && work->buffer->freer == work)
        work->buffer->freer = NULL;
    if (work->buffer)
        rh_graph_buffer_release(work->buffer);
    free(work);
}

bool rh_work_is_stale(const struct rh_work *work)
{
    return work->device && work->life != lives[work->device->ordinal];
}

void rh_works_reset(const struct rh_device *device)
{
    lives[device->ordinal]++;
}

int rh_window_limit(void)
{
    enum { FIRST_WITH_WINDOWS = 80, WINDOW_SIZE = 128 << 20 };
    const struct rh_chip_choice *choice = rh_chip_if_settled();
    return choice && choice->architecture >= FIRST_WITH_WINDOWS ? WINDOW_SIZE : 0;
}

/* The storage holds the arguments, and then a pointer to each. */
static hipError_t describe_launch(struct rh_work *work)
{
    struct rh_launch *launch = &work->commands[0].launch;
    const struct rh_object_kernel *kernel = launch->function->kernel;
    void **pointers = (void **)((char *)work->storage + rh_align_up(kernel->argument_size, sizeof(void *)));
    launch->arguments = memcpy(work->storage, launch->arguments, kernel->argument_size);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        pointers[i] = (char *)work->storage + kernel->arguments[i].offset;
    work->params.kernel = (hipKernelNodeParams){
        .func = (void *)launch->function->host,
        .gridDim = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .blockDim = {launch->block[0], launch->block[1], launch->block[2]},
        .sharedMemBytes = launch->dynamic_shared,
        .kernelParams = pointers,
    };
    return work->params.kernel.func ? hipSuccess
                                    : rh_function_handle(launch->function, (hipFunction_t *)&work->params.kernel.func);
}

hipMemcpyKind rh_copy_direction(const struct rh_copy *copy)
{
    bool to_device = copy->to.kind >= RH_MEMORY_DEVICE;
    if (copy->from.kind >= RH_MEMORY_DEVICE)
        return to_device ? hipMemcpyDeviceToDevice : hipMemcpyDeviceToHost;
    return to_device ? hipMemcpyHostToDevice : hipMemcpyHostToHost;
}

static hipPitchedPtr pitched(const struct rh_region *region, size_t width)
{
    size_t rows = region->row_pitch ? region->slice_pitch / region->row_pitch : 0;
    return (hipPitchedPtr){.ptr = region->address, .pitch = region->row_pitch, .xsize = width, .ysize = rows};
}

static void describe_copy(struct rh_work *work)
{
    struct rh_copy *copy = &work->commands[0].copy;
    copy->eager = false;
    work->params.memcpy.copyParams = (hipMemcpy3DParms){
        .srcPtr = pitched(&copy->from, copy->extent.width),
        .dstPtr = pitched(&copy->to, copy->extent.width),
        .extent = {copy->extent.width, copy->extent.height, copy->extent.depth},
        .kind = rh_copy_direction(copy),
    };
}

static void describe_fill(struct rh_work *work)
{
    const struct rh_fill *fill = &work->commands[0].fill;
    work->params.memset = (hipMemsetParams){
        .dst = fill->to.address,
        .elementSize = fill->element_size,
        .width = fill->extent.width / fill->element_size,
        .height = fill->extent.height,
        .pitch = fill->to.row_pitch,
        .value = fill->value,
    };
}

static void describe_value(struct rh_work *work)
{
    const struct rh_value *value = &work->commands[0].value;
    hipStreamBatchMemOpParams *operation = work->storage;
    bool wide = value->size == sizeof(uint64_t);
    if (work->commands[0].kind == RH_COMMAND_WRITE_VALUE) {
        operation->writeValue.operation = wide ? hipStreamMemOpWriteValue64 : hipStreamMemOpWriteValue32;
        operation->writeValue.address = value->address;
        operation->writeValue.value64 = value->value;
    } else {
        operation->waitValue.operation = wide ? hipStreamMemOpWaitValue64 : hipStreamMemOpWaitValue32;
        operation->waitValue.address = value->address;
        operation->waitValue.value64 = value->value;
        operation->waitValue.flags = value->condition;
    }
    work->batch = (hipBatchMemOpNodeParams){.count = 1, .paramArray = operation};
}

static hipError_t describe(struct rh_work *work)
{
    const struct rh_command *command = &work->commands[0];
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        work->params.type = hipGraphNodeTypeKernel;
        return describe_launch(work);
    case RH_COMMAND_COPY:
        work->params.type = hipGraphNodeTypeMemcpy;
        describe_copy(work);
        return hipSuccess;
    case RH_COMMAND_FILL:
        work->params.type = hipGraphNodeTypeMemset;
        describe_fill(work);
        return hipSuccess;
    case RH_COMMAND_HOST_CALL:
        work->params.type = hipGraphNodeTypeHost;
        work->params.host = (hipHostNodeParams){command->host_call.function, command->host_call.context};
        return hipSuccess;
    case RH_COMMAND_ROUTINE: /* it has no function that a program could call */
        work->params.type = hipGraphNodeTypeHost;
        rh_command_take_along(&work->commands[0], work->storage);
        return hipSuccess;
    case RH_COMMAND_WRITE_VALUE:
    case RH_COMMAND_WAIT_VALUE:
        work->params.type = hipGraphNodeTypeBatchMemOp;
        describe_value(work);
        return hipSuccess;
    default:
        return hipErrorStreamCaptureUnsupported;
    }
}

static size_t storage_for(const struct rh_command *command)
{
    if (command->kind == RH_COMMAND_ROUTINE)
        return rh_command_baggage(command);
    if (command->kind != RH_COMMAND_LAUNCH)
        return sizeof(hipStreamBatchMemOpParams);
    const struct rh_object_kernel *kernel = command->launch.function->kernel;
    return rh_align_up(kernel->argument_size, sizeof(void *)) + kernel->argument_count * sizeof(void *);
}

hipError_t rh_work_of_command(const struct rh_command *command, struct rh_device *device, struct rh_work **result)
{
    struct rh_work *work = rh_work_create(hipGraphNodeTypeEmpty, device, 1, storage_for(command));
    if (!work)
        return hipErrorOutOfMemory;
    work->commands[0] = *command;
    work->commands[0].awaited = false;
    hipError_t err = describe(work);
    if (err)
        rh_work_release(work);
    else
        *result = work;
    return err;
}

hipError_t rh_work_of_event(hipGraphNodeType type, hipEvent_t handle, struct rh_work **work)
{
    struct rh_event *event;
    if (rh_event_get(handle, &event))
        return hipErrorInvalidValue;
    if (!(*work = rh_work_create(type, type == hipGraphNodeTypeEventRecord ? event->device : NULL, 0, 0)))
        return hipErrorOutOfMemory;
    (*work)->params.eventRecord.event = handle; /* which is also eventWait.event */
    return hipSuccess;
}

hipError_t rh_work_of_nothing(hipGraphNodeType type, struct rh_work **work)
{
    return (*work = rh_work_create(type, NULL, 0, 0)) ? hipSuccess : hipErrorOutOfMemory;
}
