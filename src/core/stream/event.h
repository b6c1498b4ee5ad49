/* Events, and the stamps behind them. */
#ifndef RH_CORE_STREAM_EVENT_H
#define RH_CORE_STREAM_EVENT_H

#include "core/stream/stream.h"

/* One point in one stream. While anyone but its event holds it, recording the event again makes a new one. */
struct rh_stamp {
    atomic_int references;
    struct rh_device *device;
    struct rh_marker *marker;
    struct rh_progress covered; /* what came before it in its stream */
    uint64_t number;            /* among that stream's stamps */
};

/* `flags` are an event's. */
hipError_t rh_stamp_record(struct rh_stream *stream, unsigned flags, struct rh_stamp **result);
/* Accepts NULL. */
void rh_stamp_release(struct rh_stamp *stamp);
hipError_t rh_stamp_wait(const struct rh_stamp *stamp, bool block);
/* Makes the stream, of any device, wait for the stamp. */
hipError_t rh_stamp_follow(struct rh_stamp *stamp, struct rh_stream *stream);
/* Whether what the stream is given next is known to come after the stamp, having waited for it or for a later one. */
bool rh_stamp_is_followed(const struct rh_stamp *stamp, struct rh_stream *stream);

struct rh_event {
    struct rh_device *device;
    unsigned flags;
    pthread_mutex_t lock;
    struct rh_stamp *stamp;             /* NULL until it is recorded */
    struct rh_shared_event *shared;     /* with hipEventInterprocess, in place of the stamp */
    struct rh_captured_event *captured; /* from malloc, if it was last recorded in a capture; under the graph lock */
};

/* Takes over `shared`, which may be NULL, even if it fails. */
hipError_t rh_event_create(struct rh_device *device, unsigned flags, struct rh_shared_event *shared,
                           hipEvent_t *handle);
hipError_t rh_event_destroy(hipEvent_t handle);
hipError_t rh_event_get(hipEvent_t handle, struct rh_event **event);

hipError_t rh_event_record(struct rh_event *event, struct rh_stream *stream);
/* Makes the stream wait for what the event now stands for. */
hipError_t rh_event_follow(struct rh_event *event, struct rh_stream *stream);
hipError_t rh_event_wait(struct rh_event *event, bool block);
hipError_t rh_event_elapsed(struct rh_event *start, struct rh_event *end, float *milliseconds);

/* The device's events stay, as if never recorded. */
void rh_events_reset(struct rh_device *device);

#endif
