#include "core/stream/stream.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/handle.h"
#include "core/base/lifetime.h"
#include "core/stream/retire.h"
#include "core/stream/trace.h"
#include "util/macros.h"

/* A device's streams. Its lock comes before any stream's. */
struct stream_list {
    pthread_mutex_t lock;
    struct rh_stream *first;
    struct rh_stream *_Atomic null, *_Atomic private;
    size_t closed_count, closed_limit;
    /* Commands given to blocking streams, and how many of them the null stream is known to come after. */
    _Atomic uint64_t blocking_work, joined_work;
};

static struct stream_list lists[RH_MAX_DEVICES] = {[0 ... RH_MAX_DEVICES - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};
static _Thread_local hipStream_t thread_streams[RH_MAX_DEVICES];
static pthread_key_t thread_key;
static atomic_bool had_non_blocking;

static struct stream_list *list_of(const struct rh_device *device)
{
    return &lists[device->ordinal];
}

static bool is_blocking(const struct rh_stream *stream)
{
    return !stream->is_null && !(stream->flags & hipStreamNonBlocking);
}

static bool is_busy(const struct rh_stream *stream)
{
    return stream->device->backend->queue_wait(stream->queue, false) == hipErrorNotReady;
}

/* Functions whose names end in _locked hold the list's lock. */
static hipError_t create_locked(struct rh_device *device, unsigned flags, int priority, struct rh_stream **result)
{
    static _Atomic uint64_t last_id;
    struct rh_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return hipErrorOutOfMemory;
    static atomic_bool is_guarded;
    if (!atomic_exchange(&is_guarded, true))
        rh_stream_hooks.guard_exit();
    stream->priority = RH_MAX(device->info.greatest_priority, RH_MIN(priority, device->info.least_priority));
    hipError_t err = device->backend->queue_create(device->hardware, stream->priority, &stream->queue);
    if (err) {
        free(stream);
        return err;
    }
    pthread_mutex_init(&stream->lock, NULL);
    stream->device = device;
    stream->id = ++last_id;
    stream->flags = flags;
    stream->track = rh_track_open(device);
    stream->hints.policy = hipSyncPolicyAuto;
    stream->references = 1;
    stream->next = list_of(device)->first;
    if (stream->next)
        stream->next->previous = stream;
    *result = list_of(device)->first = stream;
    return hipSuccess;
}

static void release_locked(struct rh_stream *stream)
{
    if (--stream->references)
        return;
    *(stream->previous ? &stream->previous->next : &list_of(stream->device)->first) = stream->next;
    if (stream->next)
        stream->next->previous = stream->previous;
    if (stream->marker)
        stream->device->backend->marker_destroy(stream->marker);
    stream->device->backend->queue_destroy(stream->queue);
    rh_track_close(stream->track);
    free(stream->mask);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

static void reap_locked(struct stream_list *list)
{
    for (struct rh_stream *stream = list->first, *next; stream && list->closed_count; stream = next) {
        next = stream->next;
        if (stream->closed && !is_busy(stream)) {
            stream->closed = false;
            list->closed_count--;
            release_locked(stream);
        }
    }
    list->closed_limit = 2 * list->closed_count + 16;
}

hipError_t rh_stream_create(struct rh_device *device, unsigned flags, int priority, hipStream_t *handle)
{
    struct rh_stream *stream;
    if (flags & hipStreamNonBlocking)
        had_non_blocking = true;
    pthread_mutex_lock(&list_of(device)->lock);
    hipError_t err = create_locked(device, flags, priority, &stream);
    if (!err && !(*handle = stream->handle = rh_handle_create(RH_HANDLE_STREAM, stream))) {
        release_locked(stream);
        err = hipErrorOutOfMemory;
    }
    pthread_mutex_unlock(&list_of(device)->lock);
    return err;
}

hipError_t rh_stream_destroy(hipStream_t handle)
{
    hipError_t err = rh_process_check();
    struct rh_stream *stream = err ? NULL : rh_handle_take(RH_HANDLE_STREAM, handle);
    if (!stream)
        return err ? err : hipErrorContextIsDestroyed;
    rh_stream_hooks.forget_capture(stream);
    struct stream_list *list = list_of(stream->device);
    pthread_mutex_lock(&list->lock);
    if (!(stream->closed = is_busy(stream)))
        release_locked(stream);
    else if (++list->closed_count > list->closed_limit)
        reap_locked(list);
    pthread_mutex_unlock(&list->lock);
    return hipSuccess;
}

static hipError_t own_stream(struct rh_device *device, struct rh_stream *_Atomic *slot, struct rh_stream **stream)
{
    if ((*stream = *slot))
        return hipSuccess;
    struct stream_list *list = list_of(device);
    bool is_null = slot == &list->null;
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&list->lock);
    if (!(*stream = *slot) && !(err = create_locked(device, is_null ? 0 : hipStreamNonBlocking, 0, stream))) {
        (*stream)->is_null = is_null;
        *slot = *stream;
    }
    pthread_mutex_unlock(&list->lock);
    return err;
}

hipError_t rh_stream_null(struct rh_device *device, struct rh_stream **stream)
{
    return own_stream(device, &list_of(device)->null, stream);
}

hipError_t rh_stream_private(struct rh_device *device, struct rh_stream **stream)
{
    return own_stream(device, &list_of(device)->private, stream);
}

static void end_thread(void *streams)
{
    for (int i = 0; i < RH_MAX_DEVICES && !rh_process_ending(); i++)
        rh_stream_destroy(((hipStream_t *)streams)[i]);
}

static void create_thread_key(void)
{
    pthread_key_create(&thread_key, end_thread);
}

static hipError_t thread_stream(struct rh_device *device, struct rh_stream **stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    hipStream_t *handle = &thread_streams[device->ordinal];
    if ((*stream = rh_handle_get(RH_HANDLE_STREAM, *handle)))
        return hipSuccess;
    pthread_once(&once, create_thread_key);
    pthread_setspecific(thread_key, thread_streams);
    hipError_t err = rh_stream_create(device, hipStreamDefault, 0, handle);
    *stream = rh_handle_get(RH_HANDLE_STREAM, *handle);
    return err;
}

hipError_t rh_stream_get(hipStream_t handle, struct rh_stream **stream)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (err)
        return err;
    if (!handle || handle == hipStreamLegacy)
        return rh_stream_null(device, stream);
    if (handle == hipStreamPerThread)
        return thread_stream(device, stream);
    return (*stream = rh_handle_get(RH_HANDLE_STREAM, handle)) ? hipSuccess : hipErrorContextIsDestroyed;
}

bool rh_stream_is_alone(const struct rh_stream *stream)
{
    return stream->is_null && !had_non_blocking && rh_device_count() == 1;
}

static hipError_t enqueue(struct rh_stream *stream, const struct rh_command *command)
{
    pthread_mutex_lock(&stream->lock);
    hipError_t err =
        stream->track ? rh_trace_submit(stream, command) : stream->device->backend->submit(stream->queue, command);
    pthread_mutex_unlock(&stream->lock);
    return err;
}

/* Makes what `later` is given next come after the first `count` commands of `earlier`. */
static hipError_t order_locked(struct rh_stream *earlier, uint64_t count, struct rh_stream *later)
{
    const struct rh_device *device = earlier->device;
    hipError_t err = hipSuccess;
    if (!rh_check_kinds && !is_busy(earlier)) /* the checker would take that question for the program's */
        return hipSuccess;
    if (!earlier->marker &&
        (err = device->backend->marker_create(device->hardware, hipEventDisableTiming, &earlier->marker)))
        return err;
    if (earlier->marked < count) {
        if ((err = enqueue(earlier, &(struct rh_command){.kind = RH_COMMAND_RECORD, .marker = earlier->marker})))
            return err;
        earlier->marked = count;
    }
    return enqueue(later, &(struct rh_command){.kind = RH_COMMAND_WAIT, .marker = earlier->marker});
}

static hipError_t follow_blocking_streams(struct stream_list *list, struct rh_stream *null)
{
    if (list->blocking_work == list->joined_work)
        return hipSuccess;
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&list->lock);
    uint64_t work = list->blocking_work;
    for (struct rh_stream *stream = list->first; stream && !err; stream = stream->next) {
        uint64_t count = stream->submitted;
        if (is_blocking(stream) && stream->joined != count && !(err = order_locked(stream, count, null)))
            stream->joined = count;
    }
    if (!err)
        list->joined_work = work;
    pthread_mutex_unlock(&list->lock);
    return err;
}

static hipError_t follow_null_stream(struct stream_list *list, struct rh_stream *stream)
{
    struct rh_stream *null = list->null;
    if (!null || null->submitted == stream->followed)
        return hipSuccess;
    pthread_mutex_lock(&list->lock);
    uint64_t count = null->submitted;
    hipError_t err = order_locked(null, count, stream);
    if (!err)
        stream->followed = count;
    pthread_mutex_unlock(&list->lock);
    return err;
}

hipError_t rh_stream_submit(struct rh_stream *stream, const struct rh_command *command)
{
    struct rh_device *device = stream->device;
    struct stream_list *list = list_of(device);
    /* The runtime's own host calls free their contexts, so only hipLaunchHostFunc captures one. */
    if (rh_is_capturing(stream))
        return command->awaited || command->kind == RH_COMMAND_HOST_CALL ? rh_stream_hooks.refuse_capture(stream)
                                                                         : rh_stream_hooks.capture(stream, command);
    hipError_t err = stream->is_null ? rh_stream_hooks.check_null_capture(device) : hipSuccess;
    if (err)
        return err;
    if (stream->is_null)
        err = follow_blocking_streams(list, stream);
    else if (is_blocking(stream))
        err = follow_null_stream(list, stream);
    if (err || (err = enqueue(stream, command)))
        return rh_stream_hooks.settle(device, err);
    stream->submitted++;
    if (is_blocking(stream))
        list->blocking_work++;
    return command->awaited ? rh_device_settle(device, device->backend->queue_wait(stream->queue, true)) : hipSuccess;
}

hipError_t rh_device_settle(struct rh_device *device, hipError_t status)
{
    rh_trace_collect(device);
    if (!status)
        rh_retire_collect(false);
    return rh_stream_hooks.settle(device, status);
}

/* Goes on after a fault, so that a reset finds every queue empty. */
static hipError_t wait_for_streams(struct rh_device *device, bool non_blocking_too, bool block)
{
    struct stream_list *list = list_of(device);
    hipError_t result = hipSuccess;
    pthread_mutex_lock(&list->lock);
    for (struct rh_stream *stream = list->first, *next; stream && (block || !result); stream = next) {
        stream->references++;
        if (non_blocking_too || !(stream->flags & hipStreamNonBlocking)) {
            pthread_mutex_unlock(&list->lock);
            hipError_t err = device->backend->queue_wait(stream->queue, block);
            result = result ? result : err;
            pthread_mutex_lock(&list->lock);
        }
        next = stream->next;
        release_locked(stream);
    }
    reap_locked(list);
    pthread_mutex_unlock(&list->lock);
    return rh_device_settle(device, result);
}

hipError_t rh_stream_wait(struct rh_stream *stream, bool block)
{
    struct rh_device *device = stream->device;
    if (stream->is_null && list_of(device)->blocking_work)
        return wait_for_streams(device, false, block);
    return rh_device_settle(device, device->backend->queue_wait(stream->queue, block));
}

hipError_t rh_device_wait(struct rh_device *device, bool block)
{
    return wait_for_streams(device, true, block);
}

hipError_t rh_devices_wait(uint32_t devices)
{
    struct rh_device *current;
    hipError_t result = rh_device_current(&current);
    for (int i = 0; i < rh_device_count(); i++) {
        hipError_t err = devices >> i & 1 ? rh_device_wait(rh_device_at(i), true) : hipSuccess;
        if (rh_device_at(i) == current ? !result : err == hipErrorIllegalState) /* another's fault is its own */
            result = err;
    }
    return result;
}

hipError_t rh_current_device_wait(void)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return err ? err : rh_device_wait(device, true);
}

static hipError_t mark_end(struct rh_stream *stream, struct rh_buffer *ends)
{
    struct rh_stream_end end = {.device = stream->device};
    hipError_t err = end.device->backend->marker_create(end.device->hardware, hipEventDisableTiming, &end.marker);
    if (err)
        return err;
    err = enqueue(stream, &(struct rh_command){.kind = RH_COMMAND_RECORD, .marker = end.marker});
    if (!err && !rh_buffer_append(ends, &end, sizeof end))
        err = hipErrorOutOfMemory;
    if (err)
        end.device->backend->marker_destroy(end.marker);
    return err;
}

hipError_t rh_streams_mark_ends(struct rh_device *device, struct rh_buffer *ends)
{
    struct stream_list *list = list_of(device);
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&list->lock);
    for (struct rh_stream *stream = list->first; stream && !err; stream = stream->next)
        if (is_busy(stream))
            err = mark_end(stream, ends);
    pthread_mutex_unlock(&list->lock);
    return err;
}

void rh_streams_reset(struct rh_device *device)
{
    struct stream_list *list = list_of(device);
    pthread_mutex_lock(&list->lock);
    for (struct rh_stream *stream = list->first, *next; stream; stream = next) {
        next = stream->next;
        if (!stream->handle || rh_handle_take(RH_HANDLE_STREAM, stream->handle) || stream->closed)
            release_locked(stream);
    }
    list->null = list->private = NULL;
    list->closed_count = 0;
    pthread_mutex_unlock(&list->lock);
}
