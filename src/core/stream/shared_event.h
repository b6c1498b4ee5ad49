/* Events that several processes use: two counters in shared memory, which host calls advance and watch. */
#ifndef RH_CORE_STREAM_SHARED_EVENT_H
#define RH_CORE_STREAM_SHARED_EVENT_H

#include "core/stream/stream.h"

struct rh_shared_event;

hipError_t rh_shared_event_create(struct rh_shared_event **event);
hipError_t rh_shared_event_export(const struct rh_shared_event *event, hipIpcEventHandle_t *handle);
hipError_t rh_shared_event_import(const hipIpcEventHandle_t *handle, struct rh_shared_event **event);
/* Accepts NULL. */
void rh_shared_event_release(struct rh_shared_event *event);

hipError_t rh_shared_event_record(struct rh_shared_event *event, struct rh_stream *stream);
hipError_t rh_shared_event_follow(struct rh_shared_event *event, struct rh_stream *stream);
hipError_t rh_shared_event_wait(struct rh_shared_event *event, bool block);

#endif
