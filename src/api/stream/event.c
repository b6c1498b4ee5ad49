/* Events. */
#include "core/stream/event.h"

#include "api/api.h"
#include "core/graph/capture.h"
#include "core/stream/shared_event.h"

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned int flags)
{
    const unsigned scopes = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
    const unsigned known = hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess | scopes;
    if (!event || flags & ~known || __builtin_popcount(flags & scopes) > 1 ||
        (flags & hipEventInterprocess && !(flags & hipEventDisableTiming)))
        return rh_result(hipErrorInvalidValue);
    struct rh_device *device;
    struct rh_shared_event *shared = NULL;
    hipError_t err = rh_device_current(&device);
    if (!err && flags & hipEventInterprocess)
        err = rh_shared_event_create(&shared);
    return rh_result(err ? err : rh_event_create(device, flags, shared, event));
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    return rh_result(rh_event_destroy(event));
}

hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream, unsigned int flags)
{
    struct rh_event *found;
    struct rh_stream *target;
    hipError_t err = flags > hipEventRecordExternal ? hipErrorInvalidValue : rh_event_get(event, &found);
    if (err || (err = rh_stream_get(stream, &target)))
        return rh_result(err);
    return rh_result(rh_capture_record(target, event, flags == hipEventRecordExternal));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return hipEventRecordWithFlags(event, stream, hipEventRecordDefault);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned int flags)
{
    struct rh_event *found;
    struct rh_stream *target;
    hipError_t err = rh_event_get(event, &found);
    if (err || (err = flags > hipEventWaitExternal ? hipErrorInvalidValue : rh_stream_get(stream, &target)))
        return rh_result(err == hipErrorContextIsDestroyed ? hipErrorInvalidHandle : err);
    return rh_result(rh_capture_follow(target, event, flags == hipEventWaitExternal));
}

static hipError_t wait_for_event(hipEvent_t handle, bool block)
{
    struct rh_event *event;
    hipError_t err = rh_event_get(handle, &event);
    return err || (err = rh_capture_check_event(event)) ? err : rh_event_wait(event, block);
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return rh_result(wait_for_event(event, true));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return rh_result(wait_for_event(event, false));
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    struct rh_event *first, *last;
    hipError_t err = milliseconds ? rh_event_get(start, &first) : hipErrorInvalidValue;
    if (err || (err = rh_event_get(stop, &last)))
        return rh_result(err);
    return rh_result(rh_event_elapsed(first, last, milliseconds));
}
