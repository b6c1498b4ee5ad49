/* Streams: a back end's queue, and HIP's rule that the null stream and the blocking streams wait for one another. */
#ifndef RH_CORE_STREAM_STREAM_H
#define RH_CORE_STREAM_STREAM_H

#include <pthread.h>

#include "core/device/device.h"
#include "util/buffer.h"

/* Kept for programs to read back: no device acts on them. */
struct rh_stream_hints {
    hipAccessPolicyWindow window;
    hipSynchronizationPolicy policy;
    hipLaunchMemSyncDomainMap domain_map;
    hipLaunchMemSyncDomain domain;
};

/* The first `stamps` stamps of a stream, and all the work before them. */
struct rh_progress {
    uint64_t stream_id, stamps;
};

struct rh_stream {
    struct rh_device *device;
    struct rh_queue *queue;
    hipStream_t handle; /* NULL for a device's own streams */
    uint64_t id;
    unsigned flags;
    int priority;
    bool is_null;
    uint32_t *mask;                      /* a bit for each multiprocessor that it may use, from malloc; NULL for all */
    struct rh_track *track;              /* NULL unless the process is being traced */
    struct rh_capturer *_Atomic capture; /* NULL unless it is capturing; changes under the graph lock */

    pthread_mutex_t lock; /* serialises submission, and guards the next two */
    struct rh_stream_hints hints;
    struct rh_progress awaited[8]; /* some of what it has been made to wait for, by stream id modulo their number */
    _Atomic uint64_t stamps;       /* recorded in it so far */
    _Atomic uint64_t submitted;    /* commands, but for those that only keep the null stream's rule */
    _Atomic uint64_t followed;     /* how many of the null stream's commands this one is known to come after */

    /* Guarded by the lock of the device's list of streams. */
    struct rh_marker *marker; /* stands after the first `marked` commands */
    uint64_t marked;
    uint64_t joined; /* how many of its commands the null stream is known to come after */
    int references;
    bool closed; /* destroyed by the program, and kept until its work is done */
    struct rh_stream *previous, *next;
};

static inline bool rh_is_capturing(const struct rh_stream *stream)
{
    return atomic_load_explicit(&stream->capture, memory_order_relaxed) != NULL;
}

/* All that streams ask of the parts of the core that are built on them. core/process.c fills it in. */
extern const struct rh_stream_hooks {
    /* Has an exit wait for work, before it runs any handler that has been registered so far. */
    void (*guard_exit)(void);
    /* Takes the result of a wait or a failed submission, and returns what the program is told. */
    hipError_t (*settle)(struct rh_device *device, hipError_t status);
    /* See core/graph/capture.h. */
    hipError_t (*capture)(struct rh_stream *stream, const struct rh_command *command);
    hipError_t (*refuse_capture)(struct rh_stream *stream);
    hipError_t (*check_null_capture)(const struct rh_device *device);
    void (*forget_capture)(struct rh_stream *stream);
} rh_stream_hooks;

hipError_t rh_stream_create(struct rh_device *device, unsigned flags, int priority, hipStream_t *handle);
/* Does not wait. */
hipError_t rh_stream_destroy(hipStream_t handle);

/* Takes NULL, hipStreamLegacy and hipStreamPerThread for streams of the current device. */
hipError_t rh_stream_get(hipStream_t handle, struct rh_stream **stream);
hipError_t rh_stream_null(struct rh_device *device, struct rh_stream **stream);
/* For the runtime's own copies, which wait for none of the program's work. */
hipError_t rh_stream_private(struct rh_device *device, struct rh_stream **stream);

/* Whether it is the null stream of the only device, and the program has never made a non-blocking stream. */
bool rh_stream_is_alone(const struct rh_stream *stream);

/* The one way in which work enters a stream, or the graph that the stream is capturing. An awaited command has ended
 * when this returns. */
hipError_t rh_stream_submit(struct rh_stream *stream, const struct rh_command *command);

/* With `block` false these return hipErrorNotReady rather than wait. The null stream waits for the blocking ones. */
hipError_t rh_stream_wait(struct rh_stream *stream, bool block);
hipError_t rh_device_wait(struct rh_device *device, bool block);
hipError_t rh_current_device_wait(void);
/* For each of a set. Of their faults, it returns only the current device's. */
hipError_t rh_devices_wait(uint32_t devices);
/* What follows every wait on the device, given its result: kernels' output is printed, and pools shrink. */
hipError_t rh_device_settle(struct rh_device *device, hipError_t status);

struct rh_stream_end {
    struct rh_device *device;
    struct rh_marker *marker;
};

/* Appends the end of each of the device's streams that has work. The caller destroys the markers. */
hipError_t rh_streams_mark_ends(struct rh_device *device, struct rh_buffer *ends);

void rh_streams_reset(struct rh_device *device);

#endif
