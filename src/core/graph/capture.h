/* Stream capture. All functions take the graph lock themselves, and cost one load while nothing is being captured. */
#ifndef RH_CORE_GRAPH_CAPTURE_H
#define RH_CORE_GRAPH_CAPTURE_H

#include "core/stream/event.h"

/* Captures into the graph of that handle, or with NULL into a new one. */
hipError_t rh_capture_begin(struct rh_stream *stream, hipStreamCaptureMode mode, hipGraph_t handle,
                            const hipGraphNode_t *before, size_t count);
/* `graph` may be NULL. */
hipError_t rh_capture_end(struct rh_stream *stream, hipGraph_t *graph);

struct rh_capture_info {
    hipStreamCaptureStatus status;
    unsigned long long id;
    hipGraph_t graph;
    const hipGraphNode_t *tail; /* what the stream's next node will depend on; valid until the stream is next used */
    size_t tail_count;
};

hipError_t rh_capture_query(struct rh_stream *stream, struct rh_capture_info *info);
hipError_t rh_capture_set_tail(struct rh_stream *stream, const hipGraphNode_t *nodes, size_t count, bool add);
/* Exchanges *mode with the calling thread's. */
void rh_capture_exchange_mode(hipStreamCaptureMode *mode);

/* What streams that are capturing do in place of work. A host call must be one that can run many times. */
hipError_t rh_capture_command(struct rh_stream *stream, const struct rh_command *command);
hipError_t rh_capture_allocate(struct rh_stream *stream, struct rh_device *device, size_t size, void **address);
hipError_t rh_capture_free(struct rh_stream *stream, void *address);
/* Fails with hipErrorStreamCaptureUnsupported, and spoils the stream's capture. */
hipError_t rh_capture_refuse(struct rh_stream *stream);

/* hipEventRecord and hipStreamWaitEvent, whether or not anything is being captured. An `external` one becomes a node
 * of its own, and any other an edge. */
hipError_t rh_capture_record(struct rh_stream *stream, hipEvent_t handle, bool external);
hipError_t rh_capture_follow(struct rh_stream *stream, hipEvent_t handle, bool external);

/* Each fails, and spoils the captures concerned, if they forbid a call that: */
/* changes or waits for the device behind a stream's back, as hipMalloc does; */
hipError_t rh_capture_check_unsafe(void);
/* waits for a stream, a device or an event; */
hipError_t rh_capture_check_stream(struct rh_stream *stream);
hipError_t rh_capture_check_device(const struct rh_device *device);
hipError_t rh_capture_check_event(const struct rh_event *event);
/* gives work to a device's null stream. */
hipError_t rh_capture_check_null(const struct rh_device *device);

/* For a stream that is being destroyed, and for all those of a device that is being reset. */
void rh_capture_forget(struct rh_stream *stream);
void rh_captures_reset(const struct rh_device *device);

#endif
