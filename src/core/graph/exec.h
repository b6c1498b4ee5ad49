/* Executable graphs. All functions need the graph lock, but where they say otherwise. */
#ifndef RH_CORE_GRAPH_EXEC_H
#define RH_CORE_GRAPH_EXEC_H

#include "core/graph/plan.h"
#include "core/stream/event.h"

/* Steps that follow one another, and that one back end replays as a whole. */
#define RH_MAX_BRANCHES 32

struct rh_run {
    size_t first, end;
    struct rh_device *device;
    struct rh_replay *replay; /* NULL until it is needed */
    bool changed;             /* since the replay was made */
};

struct rh_exec {
    hipGraphExec_t handle;
    unsigned long long flags;
    struct rh_plan plan;
    struct rh_step **by_node; /* sorted by handle; NULL until a step is looked up */

    /* What launching derives from the plan. */
    bool surveyed;
    struct rh_run *runs;
    size_t run_count;
    size_t *memory_steps, memory_step_count;
    uint64_t mappings; /* the sum of its buffers', when the runs were made */

    /* Taken before the graph lock, by whatever launches or changes the executable graph. */
    pthread_mutex_t lock;
    struct rh_stamp *finished; /* after its latest launch; NULL if nothing needs to know */
    uint64_t stream_id;        /* of that launch */
    /* For steps on other devices than the launch's stream, and after those for branches. */
    hipStream_t helpers[RH_MAX_DEVICES + RH_MAX_BRANCHES];
    bool has_conditions, is_body;
    bool has_branches; /* which need streams of their own; known once it is surveyed */
};

hipError_t rh_exec_create(struct rh_graph *graph, unsigned long long flags, hipGraphExec_t *handle,
                          hipGraphNode_t *culprit);
/* Needs no lock. Waits for the graph's launches only if it holds user objects or memory. */
hipError_t rh_exec_destroy(hipGraphExec_t handle);

/* These need no lock. A copy of a conditional node's body, which has no handle, and which one thread uses at a time. */
hipError_t rh_exec_create_body(const struct rh_plan *whole, size_t last, struct rh_exec **result);
void rh_exec_destroy_body(struct rh_exec *exec);

/* Declares `exec`, which is NULL for a handle that is not alive, and holds its lock to the end of the scope. */
#define RH_EXEC_LOCK(exec, handle) __attribute__((cleanup(rh_exec_unlock))) struct rh_exec *exec = rh_exec_lock(handle)
struct rh_exec *rh_exec_lock(hipGraphExec_t handle);
void rh_exec_unlock(struct rh_exec *const *exec);

/* The step made from a node that is still alive. */
hipError_t rh_exec_find(struct rh_exec *exec, hipGraphNode_t node, struct rh_step **step);
/* Takes over `work`, even if it fails. */
hipError_t rh_exec_set(struct rh_exec *exec, struct rh_step *step, struct rh_work *work);
void rh_exec_enable(struct rh_exec *exec, struct rh_step *step, bool enabled);
hipError_t rh_exec_update(struct rh_exec *exec, struct rh_graph *graph, hipGraphNode_t *culprit,
                          hipGraphExecUpdateResult *result);

/* These need the executable graph's lock alone. Uploading does the part of a launch that can be done ahead. */
hipError_t rh_exec_upload(struct rh_exec *exec);
hipError_t rh_exec_launch(struct rh_exec *exec, struct rh_stream *stream);
/* Frees what launching derived. */
void rh_exec_forget_runs(struct rh_exec *exec);

/* Needs no lock. No work is queued on the device. Its graphs stay, and refuse to launch. */
void rh_graphs_reset(struct rh_device *device);

#endif
