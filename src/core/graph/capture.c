#include "core/graph/capture.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/fork.h"
#include "core/graph/buffer.h"

/* The nodes that a stream's next one, or whoever waits for an event, will depend on. */
struct tail {
    hipGraphNode_t *nodes;
    size_t count;
};

/* A stream's part in a capture. */
struct rh_capturer {
    struct capture *capture;
    struct rh_stream *stream;
    struct tail tail;
    struct rh_capturer *next;
};

/* What an event stands for, from its recording in a capture to that capture's end. */
struct rh_captured_event {
    unsigned long long capture_id;
    size_t count;
    hipGraphNode_t nodes[];
};

struct capture {
    unsigned long long id;
    hipGraph_t graph;
    bool owns_graph, spoilt;
    hipStreamCaptureMode mode;
    pthread_t thread;
    struct rh_stream *origin;
    struct rh_capturer *members;
    struct capture *next;
};

static struct capture *_Atomic captures;
RH_FORGET_AT_FORK(captures);
static _Thread_local hipStreamCaptureMode thread_mode = hipStreamCaptureModeGlobal;

static bool none_under_way(void)
{
    return !atomic_load_explicit(&captures, memory_order_relaxed);
}

static hipError_t spoil(struct capture *capture, hipError_t err)
{
    capture->spoilt = true;
    return err;
}

/* Keeps the first `kept` nodes of the tail, and adds those of `nodes` that it lacks. */
static hipError_t extend(struct tail *tail, size_t kept, const hipGraphNode_t *nodes, size_t count)
{
    hipGraphNode_t *all = malloc((kept + count + 1) * sizeof *all);
    if (!all)
        return hipErrorOutOfMemory;
    size_t length = 0;
    uint64_t mark = rh_graph_new_mark();
    for (size_t i = 0; i < kept + count; i++) {
        struct rh_node *node = rh_node_get(i < kept ? tail->nodes[i] : nodes[i - kept]);
        if (node && node->mark != mark) {
            node->mark = mark;
            all[length++] = node->handle;
        }
    }
    free(tail->nodes);
    *tail = (struct tail){all, length};
    return hipSuccess;
}

static hipError_t join(struct capture *capture, struct rh_stream *stream, const hipGraphNode_t *nodes, size_t count)
{
    struct rh_capturer *member = calloc(1, sizeof *member);
    if (!member || extend(&member->tail, 0, nodes, count)) {
        free(member);
        return hipErrorOutOfMemory;
    }
    member->capture = capture;
    member->stream = stream;
    member->next = capture->members;
    stream->capture = capture->members = member;
    return hipSuccess;
}

/* Destroys the capture's own graph too, unless it is to be kept. */
static void destroy(struct capture *capture, bool keep_graph)
{
    for (struct rh_capturer *member = capture->members, *next; member; member = next) {
        next = member->next;
        if (member->stream)
            member->stream->capture = NULL;
        free(member->tail.nodes);
        free(member);
    }
    if (capture->owns_graph && !keep_graph)
        rh_graph_destroy(rh_graph_get(capture->graph));
    if (captures == capture)
        captures = capture->next;
    for (struct capture *other = captures; other; other = other->next)
        if (other->next == capture)
            other->next = capture->next;
    free(capture);
}

hipError_t rh_capture_begin(struct rh_stream *stream, hipStreamCaptureMode mode, hipGraph_t handle,
                            const hipGraphNode_t *before, size_t count)
{
    static unsigned long long last_id;
    RH_GRAPH_LOCK();
    struct rh_graph *graph = rh_graph_get(handle);
    if (handle && (!graph || !rh_graph_has_nodes(graph, before, count)))
        return hipErrorInvalidValue;
    if (stream->is_null || stream->capture)
        return stream->is_null ? hipErrorStreamCaptureUnsupported : hipErrorIllegalState;
    struct capture *capture = calloc(1, sizeof *capture);
    if (!capture || (!graph && rh_graph_create(&graph))) {
        free(capture);
        return hipErrorOutOfMemory;
    }
    *capture = (struct capture){.id = ++last_id,
                                .graph = graph->handle,
                                .owns_graph = !handle,
                                .mode = mode,
                                .thread = pthread_self(),
                                .origin = stream,
                                .next = captures};
    captures = capture;
    hipError_t err = join(capture, stream, before, count);
    if (err)
        destroy(capture, false);
    return err;
}

/* A forked stream has been joined if something came after each node of its tail, or the origin's next node would. */
static bool is_joined(const struct capture *capture)
{
    uint64_t mark = rh_graph_new_mark();
    const struct tail *last = &capture->origin->capture->tail;
    for (size_t i = 0; i < last->count; i++)
        if (rh_node_get(last->nodes[i]))
            rh_node_get(last->nodes[i])->mark = mark;
    for (const struct rh_capturer *member = capture->members; member; member = member->next)
        for (size_t i = 0; i < member->tail.count; i++) {
            const struct rh_node *node = rh_node_get(member->tail.nodes[i]);
            if (node && node->mark != mark && !node->after.count)
                return false;
        }
    return true;
}

hipError_t rh_capture_end(struct rh_stream *stream, hipGraph_t *graph)
{
    RH_GRAPH_LOCK();
    if (!stream->capture)
        return hipErrorIllegalState;
    struct capture *capture = stream->capture->capture;
    if (capture->origin != stream)
        return spoil(capture, hipErrorStreamCaptureUnmatched);
    if (capture->mode != hipStreamCaptureModeRelaxed && !pthread_equal(capture->thread, pthread_self()))
        return hipErrorStreamCaptureWrongThread;
    if (!graph && capture->owns_graph)
        return hipErrorInvalidValue;
    hipError_t err = hipSuccess;
    if (capture->spoilt || !rh_graph_get(capture->graph))
        err = hipErrorStreamCaptureInvalidated;
    else if (!is_joined(capture))
        err = hipErrorStreamCaptureUnjoined;
    if (graph)
        *graph = err ? NULL : capture->graph;
    destroy(capture, !err);
    return err;
}

void rh_capture_forget(struct rh_stream *stream)
{
    if (!rh_is_capturing(stream))
        return;
    RH_GRAPH_LOCK();
    struct rh_capturer *member = stream->capture;
    if (member && member->capture->origin == stream) {
        destroy(member->capture, false);
    } else if (member) {
        member->stream = NULL;
        stream->capture = NULL;
    }
}

static bool involves(const struct capture *capture, const struct rh_device *device, bool blocking_only)
{
    for (const struct rh_capturer *member = capture->members; member; member = member->next)
        if (member->stream && member->stream->device == device &&
            !(blocking_only && member->stream->flags & hipStreamNonBlocking))
            return true;
    return false;
}

void rh_captures_reset(const struct rh_device *device)
{
    RH_GRAPH_LOCK();
    for (struct capture *capture = captures, *next; capture; capture = next) {
        next = capture->next;
        if (involves(capture, device, false))
            destroy(capture, false);
    }
}

hipError_t rh_capture_query(struct rh_stream *stream, struct rh_capture_info *info)
{
    *info = (struct rh_capture_info){.status = hipStreamCaptureStatusNone};
    if (none_under_way())
        return hipSuccess;
    RH_GRAPH_LOCK();
    for (const struct capture *capture = captures; capture && stream->is_null; capture = capture->next)
        if (involves(capture, stream->device, true))
            return hipErrorStreamCaptureImplicit;
    const struct rh_capturer *member = stream->capture;
    if (member)
        *info = (struct rh_capture_info){
            .status = member->capture->spoilt ? hipStreamCaptureStatusInvalidated : hipStreamCaptureStatusActive,
            .id = member->capture->id,
            .graph = member->capture->graph,
            .tail = member->tail.count ? member->tail.nodes : NULL,
            .tail_count = member->tail.count,
        };
    return hipSuccess;
}

/* The graph that the stream is adding to. */
static hipError_t graph_of(const struct rh_stream *stream, struct rh_graph **graph)
{
    if (!stream->capture)
        return hipErrorIllegalState;
    const struct capture *capture = stream->capture->capture;
    *graph = rh_graph_get(capture->graph);
    return *graph && !capture->spoilt ? hipSuccess : hipErrorStreamCaptureInvalidated;
}

hipError_t rh_capture_set_tail(struct rh_stream *stream, const hipGraphNode_t *nodes, size_t count, bool add)
{
    RH_GRAPH_LOCK();
    struct rh_graph *graph;
    hipError_t err = graph_of(stream, &graph);
    if (err || !rh_graph_has_nodes(graph, nodes, count))
        return err ? err : hipErrorInvalidValue;
    return extend(&stream->capture->tail, add ? stream->capture->tail.count : 0, nodes, count);
}

void rh_capture_exchange_mode(hipStreamCaptureMode *mode)
{
    hipStreamCaptureMode old = thread_mode;
    thread_mode = *mode;
    *mode = old;
}

/* Takes over `work`. */
static hipError_t append(struct rh_stream *stream, struct rh_work *work)
{
    RH_GRAPH_LOCK();
    struct rh_graph *graph;
    hipGraphNode_t node;
    hipError_t err = graph_of(stream, &graph);
    if (err) {
        rh_work_release(work);
        return err;
    }
    struct rh_capturer *member = stream->capture;
    err = rh_graph_add(graph, member->tail.nodes, member->tail.count, work, &node);
    if (err || (err = extend(&member->tail, 0, &node, 1)))
        spoil(member->capture, err);
    return err;
}

hipError_t rh_capture_refuse(struct rh_stream *stream)
{
    RH_GRAPH_LOCK();
    return stream->capture ? spoil(stream->capture->capture, hipErrorStreamCaptureUnsupported) : hipErrorIllegalState;
}

hipError_t rh_capture_command(struct rh_stream *stream, const struct rh_command *command)
{
    struct rh_work *work;
    hipError_t err = rh_work_of_command(command, stream->device, &work);
    if (err == hipErrorStreamCaptureUnsupported)
        return rh_capture_refuse(stream);
    return err ? err : append(stream, work);
}

hipError_t rh_capture_allocate(struct rh_stream *stream, struct rh_device *device, size_t size, void **address)
{
    RH_GRAPH_LOCK();
    hipMemAllocNodeParams params = {
        .poolProps = {.allocType = hipMemAllocationTypePinned, .location = {hipMemLocationTypeDevice, device->ordinal}},
        .bytesize = size,
    };
    struct rh_graph *graph;
    struct rh_work *work;
    hipError_t err = graph_of(stream, &graph);
    if (!err)
        err = rh_work_of_allocation(&params, graph, stream->capture->tail.nodes, stream->capture->tail.count, &work);
    if (!err && !(err = append(stream, work)))
        *address = params.dptr;
    return err;
}

hipError_t rh_capture_free(struct rh_stream *stream, void *address)
{
    RH_GRAPH_LOCK();
    struct rh_work *work;
    hipError_t err = rh_work_of_free(address, &work);
    return err ? err : append(stream, work);
}

static hipError_t append_event(struct rh_stream *stream, hipGraphNodeType type, hipEvent_t event)
{
    struct rh_work *work;
    hipError_t err = rh_work_of_event(type, event, &work);
    return err ? err : append(stream, work);
}

/* The capture under way in which the event was last recorded, or NULL. */
static struct capture *capture_of(const struct rh_event *event)
{
    struct capture *capture = event->captured ? captures : NULL;
    while (capture && capture->id != event->captured->capture_id)
        capture = capture->next;
    return capture;
}

static hipError_t note_tail(struct rh_event *event, const struct rh_capturer *member)
{
    size_t size = member->tail.count * sizeof *member->tail.nodes;
    struct rh_captured_event *captured = malloc(sizeof *captured + size);
    if (!captured)
        return hipErrorOutOfMemory;
    *captured = (struct rh_captured_event){member->capture->id, member->tail.count};
    memcpy(captured->nodes, member->tail.nodes, size);
    free(event->captured);
    event->captured = captured;
    return hipSuccess;
}

/* Sets *handled unless the event is to be recorded as usual. */
static hipError_t record_in_capture(struct rh_stream *stream, hipEvent_t handle, struct rh_event *event, bool external,
                                    bool *handled)
{
    RH_GRAPH_LOCK();
    struct rh_graph *graph;
    *handled = stream->capture != NULL;
    if (!*handled) {
        free(event->captured);
        event->captured = NULL;
        return hipSuccess;
    }
    if (external)
        return append_event(stream, hipGraphNodeTypeEventRecord, handle);
    hipError_t err = graph_of(stream, &graph);
    return err ? err : note_tail(event, stream->capture);
}

hipError_t rh_capture_record(struct rh_stream *stream, hipEvent_t handle, bool external)
{
    struct rh_event *event;
    bool handled = false;
    hipError_t err = rh_event_get(handle, &event);
    if (!err && !none_under_way())
        err = record_in_capture(stream, handle, event, external, &handled);
    return err || handled ? err : rh_event_record(event, stream);
}

static hipError_t follow_in_capture(struct rh_stream *stream, hipEvent_t handle, struct rh_event *event, bool external,
                                    bool *handled)
{
    RH_GRAPH_LOCK();
    struct capture *source = capture_of(event);
    struct rh_capturer *member = stream->capture;
    *handled = source || member;
    if (member && external)
        return append_event(stream, hipGraphNodeTypeWaitEvent, handle);
    /* Waiting for what has ended needs no edge. */
    if (!source)
        return member && rh_event_wait(event, false) == hipErrorNotReady
                   ? spoil(member->capture, hipErrorStreamCaptureIsolation)
                   : hipSuccess;
    if (source->spoilt)
        return hipErrorStreamCaptureInvalidated;
    if (stream->is_null)
        return spoil(source, hipErrorStreamCaptureImplicit);
    if (!member)
        return join(source, stream, event->captured->nodes, event->captured->count);
    if (member->capture != source)
        return spoil(source, spoil(member->capture, hipErrorStreamCaptureMerge));
    return extend(&member->tail, member->tail.count, event->captured->nodes, event->captured->count);
}

hipError_t rh_capture_follow(struct rh_stream *stream, hipEvent_t handle, bool external)
{
    struct rh_event *event;
    bool handled = false;
    hipError_t err = rh_event_get(handle, &event);
    if (!err && !none_under_way())
        err = follow_in_capture(stream, handle, event, external, &handled);
    return err || handled ? err : rh_event_follow(event, stream);
}

hipError_t rh_capture_check_unsafe(void)
{
    if (none_under_way() || thread_mode == hipStreamCaptureModeRelaxed)
        return hipSuccess;
    RH_GRAPH_LOCK();
    hipError_t err = hipSuccess;
    for (struct capture *capture = captures; capture; capture = capture->next) {
        bool own = pthread_equal(capture->thread, pthread_self());
        if (own ? capture->mode != hipStreamCaptureModeRelaxed
                : capture->mode == hipStreamCaptureModeGlobal && thread_mode == hipStreamCaptureModeGlobal)
            err = spoil(capture, hipErrorStreamCaptureUnsupported);
    }
    return err;
}

static hipError_t check_streams_of(const struct rh_device *device, bool blocking_only, hipError_t failure)
{
    if (none_under_way())
        return hipSuccess;
    RH_GRAPH_LOCK();
    hipError_t err = hipSuccess;
    for (struct capture *capture = captures; capture; capture = capture->next)
        if (involves(capture, device, blocking_only))
            err = spoil(capture, failure);
    return err;
}

hipError_t rh_capture_check_device(const struct rh_device *device)
{
    return check_streams_of(device, false, hipErrorStreamCaptureUnsupported);
}

hipError_t rh_capture_check_null(const struct rh_device *device)
{
    return check_streams_of(device, true, hipErrorStreamCaptureImplicit);
}

hipError_t rh_capture_check_stream(struct rh_stream *stream)
{
    if (rh_is_capturing(stream))
        return rh_capture_refuse(stream);
    hipError_t err = stream->is_null ? rh_capture_check_null(stream->device) : hipSuccess;
    return err ? err : rh_capture_check_unsafe();
}

hipError_t rh_capture_check_event(const struct rh_event *event)
{
    if (none_under_way())
        return hipSuccess;
    RH_GRAPH_LOCK();
    struct capture *capture = capture_of(event);
    return capture ? spoil(capture, hipErrorCapturedEvent) : rh_capture_check_unsafe();
}
