/* Times the work of streams for `rosehip trace`, on any back end, with a marker on either side of each command. */
#ifndef RH_CORE_STREAM_TRACE_H
#define RH_CORE_STREAM_TRACE_H

#include "core/stream/stream.h"

/* NULL unless the process is being traced. A track outlives its stream until its work has been timed. */
struct rh_track *rh_track_open(struct rh_device *device);
void rh_track_close(struct rh_track *track);
/* In place of the back end's `submit`, for a stream that has a track. */
hipError_t rh_trace_submit(struct rh_stream *stream, const struct rh_command *command);

/* Adds the work that has ended to the timeline. */
void rh_trace_collect(struct rh_device *device);
/* Needs the device idle. */
void rh_trace_reset(struct rh_device *device);

#endif
