#include "core/stream/event.h"

#include <stdlib.h>

#include "core/base/handle.h"
#include "core/base/lifetime.h"
#include "core/stream/shared_event.h"
#include "util/macros.h"

/* A stamp is counted once it is in the stream, so one that covers its number is behind it, whatever the threads. */
static hipError_t record(struct rh_stamp *stamp, struct rh_stream *stream)
{
    struct rh_progress covered = {stream->id, stream->stamps};
    hipError_t err = rh_stream_submit(stream, &(struct rh_command){.kind = RH_COMMAND_RECORD, .marker = stamp->marker});
    if (!err) {
        stamp->covered = covered;
        stamp->number = ++stream->stamps;
    }
    return err;
}

hipError_t rh_stamp_record(struct rh_stream *stream, unsigned flags, struct rh_stamp **result)
{
    struct rh_stamp *stamp = calloc(1, sizeof *stamp);
    if (!stamp)
        return hipErrorOutOfMemory;
    stamp->references = 1;
    stamp->device = stream->device;
    hipError_t err = stream->device->backend->marker_create(stream->device->hardware, flags, &stamp->marker);
    if (err || (err = record(stamp, stream)))
        rh_stamp_release(stamp);
    else
        *result = stamp;
    return err;
}

void rh_stamp_release(struct rh_stamp *stamp)
{
    if (!stamp || --stamp->references)
        return;
    if (stamp->marker)
        stamp->device->backend->marker_destroy(stamp->marker);
    free(stamp);
}

hipError_t rh_stamp_wait(const struct rh_stamp *stamp, bool block)
{
    return stamp->device->backend->marker_wait(stamp->marker, block);
}

static void wait_and_release(void *stamp)
{
    rh_stamp_wait(stamp, true);
    rh_stamp_release(stamp);
}

static hipError_t submit_wait(struct rh_stamp *stamp, struct rh_stream *stream)
{
    if (stamp->device->backend == stream->device->backend)
        return rh_stream_submit(stream, &(struct rh_command){.kind = RH_COMMAND_WAIT, .marker = stamp->marker});
    stamp->references++;
    struct rh_command command = {.kind = RH_COMMAND_HOST_CALL, .host_call = {wait_and_release, stamp, NULL}};
    hipError_t err = rh_stream_submit(stream, &command);
    if (err)
        rh_stamp_release(stamp);
    return err;
}

static struct rh_progress *awaited_of(struct rh_stream *stream, const struct rh_stamp *stamp)
{
    return &stream->awaited[stamp->covered.stream_id % RH_COUNT(stream->awaited)];
}

hipError_t rh_stamp_follow(struct rh_stamp *stamp, struct rh_stream *stream)
{
    struct rh_progress covered = stamp->covered, *awaited = awaited_of(stream, stamp);
    hipError_t err = submit_wait(stamp, stream);
    if (err)
        return err;
    pthread_mutex_lock(&stream->lock);
    if (awaited->stream_id != covered.stream_id || awaited->stamps < covered.stamps)
        *awaited = covered;
    pthread_mutex_unlock(&stream->lock);
    return hipSuccess;
}

bool rh_stamp_is_followed(const struct rh_stamp *stamp, struct rh_stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    struct rh_progress awaited = *awaited_of(stream, stamp);
    pthread_mutex_unlock(&stream->lock);
    return awaited.stream_id == stamp->covered.stream_id && awaited.stamps >= stamp->number;
}

static void destroy(struct rh_event *event)
{
    rh_stamp_release(event->stamp);
    rh_shared_event_release(event->shared);
    pthread_mutex_destroy(&event->lock);
    free(event->captured);
    free(event);
}

hipError_t rh_event_create(struct rh_device *device, unsigned flags, struct rh_shared_event *shared, hipEvent_t *handle)
{
    struct rh_event *event = malloc(sizeof *event);
    if (!event) {
        rh_shared_event_release(shared);
        return hipErrorOutOfMemory;
    }
    *event = (struct rh_event){.device = device, .flags = flags, .lock = PTHREAD_MUTEX_INITIALIZER, .shared = shared};
    if ((*handle = rh_handle_create(RH_HANDLE_EVENT, event)))
        return hipSuccess;
    destroy(event);
    return hipErrorOutOfMemory;
}

hipError_t rh_event_destroy(hipEvent_t handle)
{
    hipError_t err = rh_process_check();
    struct rh_event *event = err ? NULL : rh_handle_take(RH_HANDLE_EVENT, handle);
    if (event)
        destroy(event);
    return event || err ? err : handle ? hipErrorContextIsDestroyed : hipErrorInvalidHandle;
}

hipError_t rh_event_get(hipEvent_t handle, struct rh_event **event)
{
    *event = rh_handle_get(RH_HANDLE_EVENT, handle);
    return *event ? rh_process_check() : hipErrorInvalidHandle;
}

hipError_t rh_event_record(struct rh_event *event, struct rh_stream *stream)
{
    if (event->device != stream->device)
        return hipErrorInvalidHandle;
    if (event->shared)
        return rh_shared_event_record(event->shared, stream);
    pthread_mutex_lock(&event->lock);
    struct rh_stamp *old = event->stamp;
    hipError_t err;
    if (old && old->references == 1)
        err = record(old, stream);
    else if (!(err = rh_stamp_record(stream, event->flags, &event->stamp)))
        rh_stamp_release(old);
    pthread_mutex_unlock(&event->lock);
    return err;
}

static struct rh_stamp *hold_stamp(struct rh_event *event)
{
    pthread_mutex_lock(&event->lock);
    struct rh_stamp *stamp = event->stamp;
    if (stamp)
        stamp->references++;
    pthread_mutex_unlock(&event->lock);
    return stamp;
}

hipError_t rh_event_follow(struct rh_event *event, struct rh_stream *stream)
{
    if (event->shared)
        return rh_shared_event_follow(event->shared, stream);
    struct rh_stamp *stamp = hold_stamp(event);
    hipError_t err = stamp ? rh_stamp_follow(stamp, stream) : hipSuccess;
    rh_stamp_release(stamp);
    return err;
}

hipError_t rh_event_wait(struct rh_event *event, bool block)
{
    struct rh_device *device = event->device;
    if (event->shared)
        return rh_device_settle(device, rh_shared_event_wait(event->shared, block));
    struct rh_stamp *stamp = hold_stamp(event);
    hipError_t err = stamp ? rh_device_settle(device, rh_stamp_wait(stamp, block)) : hipSuccess;
    rh_stamp_release(stamp);
    return err;
}

hipError_t rh_event_elapsed(struct rh_event *start, struct rh_event *end, float *milliseconds)
{
    if ((start->flags | end->flags) & hipEventDisableTiming || start->device != end->device)
        return hipErrorInvalidHandle;
    struct rh_stamp *first = hold_stamp(start), *last = hold_stamp(end);
    hipError_t err = first && last ? hipSuccess : hipErrorInvalidHandle;
    if (!err && !(err = rh_stamp_wait(first, false)) && !(err = rh_stamp_wait(last, false)))
        err = start->device->backend->marker_elapsed(first->marker, last->marker, milliseconds);
    rh_stamp_release(first);
    rh_stamp_release(last);
    return err;
}

static void forget_stamp(void *object, void *device)
{
    struct rh_event *event = object;
    if (event->device != device)
        return;
    pthread_mutex_lock(&event->lock);
    rh_stamp_release(event->stamp);
    event->stamp = NULL;
    pthread_mutex_unlock(&event->lock);
}

void rh_events_reset(struct rh_device *device)
{
    rh_handle_each(RH_HANDLE_EVENT, forget_stamp, device);
}
