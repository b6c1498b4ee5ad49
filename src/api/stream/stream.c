/* Streams, and the work that is neither a launch nor a transfer. */
#include <stdlib.h>

#include "api/api.h"
#include "core/graph/capture.h"
#include "core/memory/memory.h"

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned int flags, int priority)
{
    struct rh_device *device;
    hipError_t err = stream && flags <= hipStreamNonBlocking ? rh_device_current(&device) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_stream_create(device, flags, priority, stream));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned int flags)
{
    return hipStreamCreateWithPriority(stream, flags, 0);
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    bool is_implicit = !stream || stream == hipStreamLegacy || stream == hipStreamPerThread;
    return rh_result(is_implicit ? hipErrorInvalidHandle : rh_stream_destroy(stream));
}

static hipError_t wait_for_stream(hipStream_t handle, bool block)
{
    struct rh_stream *stream;
    hipError_t err = rh_stream_get(handle, &stream);
    return err || (err = rh_capture_check_stream(stream)) ? err : rh_stream_wait(stream, block);
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return rh_result(wait_for_stream(stream, true));
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return rh_result(wait_for_stream(stream, false));
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (!err && least)
        *least = device->info.least_priority;
    if (!err && greatest)
        *greatest = device->info.greatest_priority;
    return rh_result(err);
}

/* AMD's platform refuses the null stream here. */
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned int *flags)
{
    struct rh_stream *found;
    return RH_DELIVER(stream ? rh_stream_get(stream, &found) : hipErrorInvalidValue, flags, found->flags);
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority)
{
    struct rh_stream *found;
    return RH_DELIVER(rh_stream_get(stream, &found), priority, found->priority);
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *device)
{
    struct rh_stream *found;
    return RH_DELIVER(rh_stream_get(stream, &found), device, found->device->ordinal);
}

hipError_t hipStreamGetId(hipStream_t stream, unsigned long long *id)
{
    struct rh_stream *found;
    return RH_DELIVER(rh_stream_get(stream, &found), id, found->id);
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    struct rh_stream *found;
    return rh_stream_get(stream, &found) ? -1 : found->device->ordinal;
}

static uint32_t count_words(const struct rh_device *device)
{
    return (uint32_t)rh_divide_up(device->info.properties.multiProcessorCount, 32);
}

/* Keeps the bits of `from`, or all if that is NULL, which stand for multiprocessors. Returns how many they are. */
static int copy_mask(const struct rh_device *device, uint32_t *to, const uint32_t *from, uint32_t from_words)
{
    int count = 0;
    for (uint32_t i = 0; i < (uint32_t)device->info.properties.multiProcessorCount; i++) {
        uint32_t bit = !from || (i / 32 < from_words && from[i / 32] >> i % 32 & 1);
        to[i / 32] |= bit << i % 32;
        count += (int)bit;
    }
    return count;
}

/* A mask that names no multiprocessor stands for all of them. */
hipError_t hipExtStreamCreateWithCUMask(hipStream_t *stream, uint32_t wordCount, const uint32_t *mask)
{
    struct rh_device *device;
    struct rh_stream *made;
    hipError_t err = stream && wordCount && mask ? rh_device_current(&device) : hipErrorInvalidValue;
    uint32_t *kept = err ? NULL : calloc(count_words(device), sizeof *kept);
    if (!kept)
        return rh_result(err ? err : hipErrorOutOfMemory);
    int count = copy_mask(device, kept, mask, wordCount);
    bool limited = count && count < device->info.properties.multiProcessorCount;
    err = limited && !device->backend->queue_limit ? hipErrorNotSupported : hipStreamCreate(stream);
    if (!err && limited && !(err = rh_stream_get(*stream, &made))) {
        device->backend->queue_limit(made->queue, kept, (unsigned)count);
        made->mask = kept;
    } else {
        free(kept);
    }
    return rh_result(err);
}

hipError_t hipExtStreamGetCUMask(hipStream_t stream, uint32_t wordCount, uint32_t *mask)
{
    struct rh_stream *found;
    hipError_t err = rh_stream_get(stream, &found);
    if (err || !mask || wordCount < count_words(found->device))
        return rh_result(err ? err : hipErrorInvalidValue);
    memset(mask, 0, wordCount * sizeof *mask);
    copy_mask(found->device, mask, found->mask, count_words(found->device));
    return rh_result(hipSuccess);
}

static void *find_hint(struct rh_stream_hints *hints, hipLaunchAttributeID attribute, size_t *size)
{
    switch (attribute) {
    case hipLaunchAttributeAccessPolicyWindow:
        *size = sizeof hints->window;
        return &hints->window;
    case hipLaunchAttributeSynchronizationPolicy:
        *size = sizeof hints->policy;
        return &hints->policy;
    case hipLaunchAttributeMemSyncDomainMap:
        *size = sizeof hints->domain_map;
        return &hints->domain_map;
    case hipLaunchAttributeMemSyncDomain:
        *size = sizeof hints->domain;
        return &hints->domain;
    default:
        return NULL;
    }
}

static void copy_locked(struct rh_stream *stream, void *to, const void *from, size_t size)
{
    pthread_mutex_lock(&stream->lock);
    memcpy(to, from, size);
    pthread_mutex_unlock(&stream->lock);
}

hipError_t hipStreamGetAttribute(hipStream_t stream, hipLaunchAttributeID attribute, hipLaunchAttributeValue *value)
{
    if (value && attribute == hipLaunchAttributePriority)
        return hipStreamGetPriority(stream, &value->priority);
    struct rh_stream *found;
    size_t size;
    hipError_t err = rh_stream_get(stream, &found);
    const void *hint = err || !value ? NULL : find_hint(&found->hints, attribute, &size);
    if (hint)
        copy_locked(found, value, hint, size);
    return rh_result(err || hint ? err : hipErrorInvalidValue);
}

hipError_t hipStreamSetAttribute(hipStream_t stream, hipLaunchAttributeID attribute,
                                 const hipLaunchAttributeValue *value)
{
    if (!value || (attribute == hipLaunchAttributeSynchronizationPolicy &&
                   (value->syncPolicy < hipSyncPolicyAuto || value->syncPolicy > hipSyncPolicyBlockingSync)))
        return rh_result(hipErrorInvalidValue);
    if (attribute == hipLaunchAttributePriority) /* a queue's is fixed when it is made */
        return rh_result(hipErrorNotSupported);
    struct rh_stream *found;
    size_t size;
    hipError_t err = rh_stream_get(stream, &found);
    void *hint = err ? NULL : find_hint(&found->hints, attribute, &size);
    if (hint)
        copy_locked(found, hint, value, size);
    return rh_result(err || hint ? err : hipErrorInvalidValue);
}

hipError_t hipStreamCopyAttributes(hipStream_t dst, hipStream_t src)
{
    struct rh_stream *to, *from;
    struct rh_stream_hints hints;
    hipError_t err = rh_stream_get(dst, &to);
    if (err || (err = rh_stream_get(src, &from)))
        return rh_result(err);
    copy_locked(from, &hints, &from->hints, sizeof hints);
    copy_locked(to, &to->hints, &hints, sizeof hints);
    return rh_result(hipSuccess);
}

static hipError_t submit(hipStream_t handle, const struct rh_command *command)
{
    struct rh_stream *stream;
    hipError_t err = rh_stream_get(handle, &stream);
    return err ? err : rh_stream_submit(stream, command);
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *userData)
{
    struct rh_command command = {.kind = RH_COMMAND_HOST_CALL, .host_call = {function, userData, NULL}};
    struct rh_stream *target;
    hipError_t err = function ? rh_stream_get(stream, &target) : hipErrorInvalidValue;
    if (err)
        return rh_result(err);
    return rh_result(rh_is_capturing(target) ? rh_capture_command(target, &command)
                                             : rh_stream_submit(target, &command));
}

struct callback {
    hipStreamCallback_t function;
    hipStream_t stream;
    void *user_data;
    int status;
};

static void run_callback(void *context)
{
    struct callback callback = *(struct callback *)context;
    free(context);
    callback.function(callback.stream, callback.status, callback.user_data);
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *userData, unsigned int flags)
{
    if (!callback || flags)
        return rh_result(hipErrorInvalidValue);
    struct callback *context = malloc(sizeof *context);
    if (!context)
        return rh_result(hipErrorOutOfMemory);
    *context = (struct callback){callback, stream, userData, hipSuccess};
    hipError_t err = submit(stream, &(struct rh_command){.kind = RH_COMMAND_HOST_CALL,
                                                         .host_call = {run_callback, context, &context->status}});
    if (err)
        free(context);
    return rh_result(err);
}

static hipError_t prepare_value(enum rh_command_kind kind, struct rh_value value, struct rh_command *command)
{
    struct rh_allocation allocation;
    if (value.condition > hipStreamWaitValueNor || (uintptr_t)value.address % value.size ||
        !rh_memory_find(value.address, &allocation) ||
        !rh_memory_spans(&allocation, value.address, value.size,
                         kind == RH_COMMAND_WAIT_VALUE ? hipMemAccessFlagsProtRead : hipMemAccessFlagsProtReadWrite))
        return hipErrorInvalidValue;
    value.host = value.address;
    value.kind = allocation.kind;
    value.address = allocation.device_start + ((char *)value.address - allocation.range.start);
    *command = (struct rh_command){.kind = kind, .value = value};
    return hipSuccess;
}

static hipError_t submit_value(hipStream_t stream, enum rh_command_kind kind, struct rh_value value)
{
    struct rh_command command;
    hipError_t err = prepare_value(kind, value, &command);
    return rh_result(err ? err : submit(stream, &command));
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *ptr, uint32_t value, unsigned int condition, uint32_t mask)
{
    return submit_value(
        stream, RH_COMMAND_WAIT_VALUE,
        (struct rh_value){.address = ptr, .value = value, .mask = mask, .size = 4, .condition = condition});
}

hipError_t hipStreamWaitValue64(hipStream_t stream, void *ptr, uint64_t value, unsigned int condition, uint64_t mask)
{
    return submit_value(
        stream, RH_COMMAND_WAIT_VALUE,
        (struct rh_value){.address = ptr, .value = value, .mask = mask, .size = 8, .condition = condition});
}

/* HIP reserves the flags of a write, and ignores them. */
hipError_t hipStreamWriteValue32(hipStream_t stream, void *ptr, uint32_t value, unsigned int flags)
{
    (void)flags;
    return submit_value(stream, RH_COMMAND_WRITE_VALUE, (struct rh_value){.address = ptr, .value = value, .size = 4});
}

hipError_t hipStreamWriteValue64(hipStream_t stream, void *ptr, uint64_t value, unsigned int flags)
{
    (void)flags;
    return submit_value(stream, RH_COMMAND_WRITE_VALUE, (struct rh_value){.address = ptr, .value = value, .size = 8});
}

hipError_t rh_memory_operation_prepare(const hipStreamBatchMemOpParams *operation, struct rh_command *command,
                                       bool *is_work)
{
    hipStreamBatchMemOpType type = operation->operation;
    bool waits = type == hipStreamMemOpWaitValue32 || type == hipStreamMemOpWaitValue64;
    bool wide = type == hipStreamMemOpWaitValue64 || type == hipStreamMemOpWriteValue64;
    if (!(*is_work = waits || wide || type == hipStreamMemOpWriteValue32))
        return type == hipStreamMemOpBarrier || type == hipStreamMemOpFlushRemoteWrites ? hipSuccess
                                                                                        : hipErrorInvalidValue;
    /* A write is laid out as a wait is. */
    struct rh_value value = {.address = operation->waitValue.address,
                             .value = wide ? operation->waitValue.value64 : operation->waitValue.value,
                             .mask = wide ? UINT64_MAX : UINT32_MAX,
                             .size = wide ? 8 : 4,
                             .condition = waits ? operation->waitValue.flags : 0};
    return prepare_value(waits ? RH_COMMAND_WAIT_VALUE : RH_COMMAND_WRITE_VALUE, value, command);
}

hipError_t hipStreamBatchMemOp(hipStream_t stream, unsigned int count, hipStreamBatchMemOpParams *operations,
                               unsigned int flags)
{
    enum { MAX_OPERATIONS = 256 };
    struct rh_command command;
    bool is_work;
    hipError_t err = operations && count && count <= MAX_OPERATIONS && !flags ? hipSuccess : hipErrorInvalidValue;
    for (unsigned i = 0; !err && i < count; i++)
        err = rh_memory_operation_prepare(&operations[i], &command, &is_work);
    for (unsigned i = 0; !err && i < count; i++)
        if (!(err = rh_memory_operation_prepare(&operations[i], &command, &is_work)) && is_work)
            err = submit(stream, &command);
    return rh_result(err);
}
