/* Stream capture. */
#include "core/graph/capture.h"

#include "api/api.h"

static bool is_mode(hipStreamCaptureMode mode)
{
    return (unsigned)mode <= hipStreamCaptureModeRelaxed;
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    struct rh_stream *found;
    hipError_t err = is_mode(mode) ? rh_stream_get(stream, &found) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_capture_begin(found, mode, NULL, NULL, 0));
}

/* Edges of any but the plain kind let a kernel start early. */
hipError_t hipStreamBeginCaptureToGraph(hipStream_t stream, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                        const hipGraphEdgeData *edges, size_t count, hipStreamCaptureMode mode)
{
    struct rh_stream *found;
    hipError_t err =
        graph && is_mode(mode) && !(dependencies && !count) ? rh_stream_get(stream, &found) : hipErrorInvalidValue;
    for (size_t i = 0; edges && i < count && !err; i++)
        if (edges[i].type || edges[i].from_port || edges[i].to_port)
            err = hipErrorNotSupported;
    return rh_result(err ? err : rh_capture_begin(found, mode, graph, dependencies, count));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    struct rh_stream *found;
    hipError_t err = rh_stream_get(stream, &found);
    return rh_result(err ? err : rh_capture_end(found, graph));
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id,
                                      hipGraph_t *graph, const hipGraphNode_t **dependencies, size_t *count)
{
    struct rh_stream *found;
    struct rh_capture_info info;
    hipError_t err = status && (count || !dependencies) ? rh_stream_get(stream, &found) : hipErrorInvalidValue;
    if (err || (err = rh_capture_query(found, &info)))
        return rh_result(err);
    *status = info.status;
    if (id && info.status == hipStreamCaptureStatusActive)
        *id = info.id;
    if (graph)
        *graph = info.graph;
    if (dependencies)
        *dependencies = info.tail;
    if (count)
        *count = info.tail_count;
    return rh_result(hipSuccess);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id)
{
    return hipStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status)
{
    return hipStreamGetCaptureInfo(stream, status, NULL);
}

hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *dependencies, size_t count,
                                              unsigned int flags)
{
    struct rh_stream *found;
    hipError_t err = flags <= hipStreamSetCaptureDependencies ? rh_stream_get(stream, &found) : hipErrorInvalidValue;
    return rh_result(err ? err
                         : rh_capture_set_tail(found, dependencies, count, flags == hipStreamAddCaptureDependencies));
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode)
{
    if (!mode || !is_mode(*mode))
        return rh_result(hipErrorInvalidValue);
    rh_capture_exchange_mode(mode);
    return rh_result(hipSuccess);
}

hipError_t hipStreamBeginCapture_spt(hipStream_t stream, hipStreamCaptureMode mode)
{
    return hipStreamBeginCapture(rh_per_thread(stream), mode);
}

hipError_t hipStreamEndCapture_spt(hipStream_t stream, hipGraph_t *graph)
{
    return hipStreamEndCapture(rh_per_thread(stream), graph);
}

hipError_t hipStreamGetCaptureInfo_spt(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id)
{
    return hipStreamGetCaptureInfo(rh_per_thread(stream), status, id);
}

hipError_t hipStreamGetCaptureInfo_v2_spt(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id,
                                          hipGraph_t *graph, const hipGraphNode_t **dependencies, size_t *count)
{
    return hipStreamGetCaptureInfo_v2(rh_per_thread(stream), status, id, graph, dependencies, count);
}

hipError_t hipStreamIsCapturing_spt(hipStream_t stream, hipStreamCaptureStatus *status)
{
    return hipStreamIsCapturing(rh_per_thread(stream), status);
}
