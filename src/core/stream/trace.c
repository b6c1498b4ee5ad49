#include "core/stream/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "system/timeline.h"
#include "util/clock.h"

/* The time between markers is a float, so it is measured from one that is never far off. */
enum { ANCHOR_NANOSECONDS = 100 * 1000 * 1000 };

struct work {
    struct work *next;
    struct rh_marker *before, *after;
    enum rh_span_kind kind;
    struct rh_span span;
    char detail[128];
    char name[];
};

struct rh_track {
    struct rh_track *next;
    struct rh_device *device;
    struct work *first, **last;
    uint64_t end; /* of the latest work */
    bool named, closed;
};

/* For each device. The lock guards its tracks too, and comes after a stream's. */
static struct tracer {
    pthread_mutex_t lock;
    struct rh_track *tracks;
    struct rh_marker *anchor; /* one whose time on the host's clock is known */
    uint64_t anchor_time;
} tracers[RH_MAX_DEVICES] = {[0 ... RH_MAX_DEVICES - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};

static void destroy_marker(const struct rh_device *device, struct rh_marker *marker)
{
    if (marker)
        device->backend->marker_destroy(marker);
}

static void destroy_work(const struct rh_device *device, struct work *work)
{
    destroy_marker(device, work->before);
    destroy_marker(device, work->after);
    free(work);
}

static hipError_t mark(const struct rh_stream *stream, struct rh_marker **marker)
{
    const struct rh_backend *backend = stream->device->backend;
    struct rh_marker *made;
    hipError_t err = backend->marker_create(stream->device->hardware, hipEventDefault, &made);
    if (!err && (err = backend->submit(
                     stream->queue, &(struct rh_command){.kind = RH_COMMAND_RECORD, .in_turn = true, .marker = made})))
        backend->marker_destroy(made);
    *marker = err ? NULL : made;
    return err;
}

/* It comes ahead of all the device's work, so the wait is short. An anchor's time is never taken too early, so no work
 * seems to start before it was submitted. */
static hipError_t set_anchor(struct tracer *tracer, const struct rh_stream *stream)
{
    hipError_t err = mark(stream, &tracer->anchor);
    if (!err)
        err = stream->device->backend->marker_wait(tracer->anchor, true);
    tracer->anchor_time = rh_clock_now();
    return err;
}

static void publish(struct tracer *tracer, struct rh_track *track, struct work *work)
{
    const struct rh_backend *backend = track->device->backend;
    float since_anchor, duration;
    if (!tracer->anchor || backend->marker_elapsed(tracer->anchor, work->before, &since_anchor) ||
        backend->marker_elapsed(work->before, work->after, &duration))
        return; /* a GPU tells no times after a fault */
    uint64_t start = tracer->anchor_time + (int64_t)(since_anchor * 1e6);
    work->span.start = RH_MAX(start, RH_MAX(track->end, work->span.submitted));
    work->span.end = track->end = work->span.start + (uint64_t)(duration * 1e6);
    rh_timeline_add(work->kind, &work->span, work->name, work->detail);
    if (start > tracer->anchor_time + ANCHOR_NANOSECONDS) {
        destroy_marker(track->device, tracer->anchor);
        tracer->anchor = work->before;
        tracer->anchor_time = start;
        work->before = NULL;
    }
}

static void collect_track(struct tracer *tracer, struct rh_track *track)
{
    for (struct work *work;
         (work = track->first) && track->device->backend->marker_wait(work->after, false) != hipErrorNotReady;) {
        if (!(track->first = work->next))
            track->last = &track->first;
        publish(tracer, track, work);
        destroy_work(track->device, work);
    }
}

void rh_trace_collect(struct rh_device *device)
{
    struct tracer *tracer = &tracers[device->ordinal];
    if (!rh_timeline_is_open())
        return;
    pthread_mutex_lock(&tracer->lock);
    for (struct rh_track **link = &tracer->tracks, *track; (track = *link);) {
        collect_track(tracer, track);
        if (track->closed && !track->first) {
            *link = track->next;
            free(track);
        } else {
            link = &track->next;
        }
    }
    pthread_mutex_unlock(&tracer->lock);
}

void rh_trace_reset(struct rh_device *device)
{
    struct tracer *tracer = &tracers[device->ordinal];
    rh_trace_collect(device);
    pthread_mutex_lock(&tracer->lock);
    destroy_marker(device, tracer->anchor);
    tracer->anchor = NULL;
    pthread_mutex_unlock(&tracer->lock);
}

struct rh_track *rh_track_open(struct rh_device *device)
{
    struct tracer *tracer = &tracers[device->ordinal];
    struct rh_track *track = rh_timeline_is_open() ? malloc(sizeof *track) : NULL;
    if (!track)
        return NULL;
    pthread_mutex_lock(&tracer->lock);
    *track = (struct rh_track){.next = tracer->tracks, .device = device, .last = &track->first};
    tracer->tracks = track;
    pthread_mutex_unlock(&tracer->lock);
    return track;
}

void rh_track_close(struct rh_track *track)
{
    if (!track)
        return;
    struct tracer *tracer = &tracers[track->device->ordinal];
    pthread_mutex_lock(&tracer->lock);
    track->closed = true;
    pthread_mutex_unlock(&tracer->lock);
}

static const char *copy_name(const struct rh_copy *copy)
{
    static const char *const names[2][2] = {{"copy on the host", "copy to the device"},
                                            {"copy to the host", "copy on the device"}};
    return names[copy->from.kind >= RH_MEMORY_DEVICE][copy->to.kind >= RH_MEMORY_DEVICE];
}

static const char *command_name(const struct rh_command *command)
{
    static const char *const names[] = {
        [RH_COMMAND_FILL] = "fill",
        [RH_COMMAND_HOST_CALL] = "host function",
        [RH_COMMAND_WRITE_VALUE] = "write a value",
        [RH_COMMAND_WAIT_VALUE] = "wait for a value",
        [RH_COMMAND_PREFETCH] = "prefetch",
        [RH_COMMAND_REPLAY] = NULL,
    };
    if (command->kind == RH_COMMAND_LAUNCH)
        return command->launch.name;
    if (command->kind == RH_COMMAND_ROUTINE)
        return command->routine.name;
    return command->kind == RH_COMMAND_COPY ? copy_name(&command->copy) : names[command->kind];
}

static uint64_t volume(const struct rh_extent *extent)
{
    return extent->width * extent->height * extent->depth;
}

/* NULL for a command that only orders others. */
static struct work *describe(const struct rh_stream *stream, const struct rh_command *command)
{
    const char *name = command_name(command);
    struct work *work = name ? malloc(sizeof *work + strlen(name) + 1) : NULL;
    if (!work)
        return NULL;
    *work = (struct work){.kind = RH_SPAN_OTHER_WORK,
                          .span = {.stream = stream->id, .submitted = rh_clock_now(), .thread = gettid()}};
    memcpy(work->name, name, strlen(name) + 1);
    if (command->kind == RH_COMMAND_LAUNCH) {
        const uint32_t *grid = command->launch.grid, *block = command->launch.block;
        work->kind = RH_SPAN_KERNEL;
        snprintf(work->detail, sizeof work->detail, "grid %ux%ux%u, block %ux%ux%u, %u bytes of dynamic shared memory",
                 grid[0], grid[1], grid[2], block[0], block[1], block[2], command->launch.dynamic_shared);
    } else if (command->kind == RH_COMMAND_ROUTINE) {
        work->kind = RH_SPAN_KERNEL;
    } else if (command->kind == RH_COMMAND_COPY) {
        work->kind = RH_SPAN_COPY;
        work->span.bytes = volume(&command->copy.extent);
    } else if (command->kind == RH_COMMAND_FILL) {
        work->kind = RH_SPAN_FILL;
        work->span.bytes = volume(&command->fill.extent);
    }
    return work;
}

static void name_track(const struct rh_stream *stream)
{
    char name[64];
    int length = snprintf(name, sizeof name, "device %d: ", stream->device->ordinal);
    if (stream->handle)
        snprintf(name + length, sizeof name - length, "stream %llu", (unsigned long long)stream->id);
    else
        snprintf(name + length, sizeof name - length, stream->is_null ? "null stream" : "the runtime's stream");
    rh_timeline_add(RH_SPAN_STREAM_NAME, &(struct rh_span){.stream = stream->id}, name, "");
}

hipError_t rh_trace_submit(struct rh_stream *stream, const struct rh_command *command)
{
    struct rh_device *device = stream->device;
    struct rh_track *track = stream->track;
    struct tracer *tracer = &tracers[device->ordinal];
    pthread_mutex_lock(&tracer->lock);
    hipError_t err = tracer->anchor ? hipSuccess : set_anchor(tracer, stream);
    pthread_mutex_unlock(&tracer->lock);
    struct work *work = err ? NULL : describe(stream, command);
    if (!work)
        return err ? err : device->backend->submit(stream->queue, command);

    /* Once the command is queued, a failure only loses its time. */
    if ((err = mark(stream, &work->before)) || (err = device->backend->submit(stream->queue, command)) ||
        mark(stream, &work->after)) {
        destroy_work(device, work);
        return err;
    }
    if (!track->named)
        name_track(stream);
    track->named = true;
    pthread_mutex_lock(&tracer->lock);
    *track->last = work;
    track->last = &work->next;
    collect_track(tracer, track);
    pthread_mutex_unlock(&tracer->lock);
    return hipSuccess;
}
