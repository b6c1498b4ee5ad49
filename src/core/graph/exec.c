/* Makes, changes and destroys executable graphs. launch.c runs them. */
#include "core/graph/exec.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/handle.h"
#include "core/base/lifetime.h"
#include "core/graph/buffer.h"
#include "core/graph/capture.h"

struct rh_exec *rh_exec_lock(hipGraphExec_t handle)
{
    struct rh_exec *exec = rh_handle_get(RH_HANDLE_EXEC, handle);
    if (exec)
        pthread_mutex_lock(&exec->lock);
    return exec;
}

void rh_exec_unlock(struct rh_exec *const *exec)
{
    if (*exec)
        pthread_mutex_unlock(&(*exec)->lock);
}

static void drop_holdings(void *holdings)
{
    RH_GRAPH_LOCK();
    rh_holdings_finish(holdings);
    free(holdings);
}

static hipError_t drop_after(struct rh_stamp *stamp, struct rh_holdings *holdings)
{
    hipStream_t handle;
    struct rh_stream *stream;
    hipError_t err = rh_stream_create(stamp->device, hipStreamNonBlocking, 0, &handle);
    if (err)
        return err;
    struct rh_command call = {.kind = RH_COMMAND_HOST_CALL, .host_call = {drop_holdings, holdings, NULL}};
    if (!(err = rh_stream_get(handle, &stream)) && !(err = rh_stamp_follow(stamp, stream)))
        err = rh_stream_submit(stream, &call);
    rh_stream_destroy(handle);
    return err;
}

/* A user object must outlive the launches that may use it. If one is under way, this takes the holdings over. */
static void outlast_launches(const struct rh_exec *exec, struct rh_holdings *holdings)
{
    if (!holdings->count || !exec->finished || rh_stamp_wait(exec->finished, false) != hipErrorNotReady)
        return;
    struct rh_holdings *kept = malloc(sizeof *kept);
    if (kept && !drop_after(exec->finished, memcpy(kept, holdings, sizeof *kept))) {
        *holdings = (struct rh_holdings){0};
        return;
    }
    free(kept);
    rh_stamp_wait(exec->finished, true);
}

static void release_launches(struct rh_exec *exec)
{
    rh_stamp_release(exec->finished);
    rh_exec_forget_runs(exec);
    for (size_t i = 0; i < RH_COUNT(exec->helpers); i++)
        if (exec->helpers[i])
            rh_stream_destroy(exec->helpers[i]);
}

static void destroy(struct rh_exec *exec)
{
    outlast_launches(exec, &exec->plan.holdings);
    release_launches(exec);
    RH_GRAPH_LOCK();
    rh_plan_finish(&exec->plan);
    pthread_mutex_destroy(&exec->lock);
    free(exec->by_node);
    free(exec);
}

void rh_exec_destroy_body(struct rh_exec *exec)
{
    release_launches(exec);
    rh_plan_finish(&exec->plan);
    free(exec);
}

hipError_t rh_exec_create_body(const struct rh_plan *whole, size_t last, struct rh_exec **result)
{
    struct rh_exec *exec = calloc(1, sizeof *exec);
    if (!exec)
        return hipErrorOutOfMemory;
    exec->is_body = true;
    hipError_t err = rh_plan_init_body(&exec->plan, whole, last);
    if (err)
        rh_exec_destroy_body(exec);
    else
        *result = exec;
    return err;
}

hipError_t rh_exec_destroy(hipGraphExec_t handle)
{
    struct rh_exec *exec = rh_handle_take(RH_HANDLE_EXEC, handle);
    if (exec && !rh_process_ending())
        destroy(exec);
    return exec ? hipSuccess : hipErrorInvalidValue;
}

static bool owns_memory(const struct rh_plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].work->buffer || plan->steps[i].work->condition.word)
            return true;
    return false;
}

hipError_t rh_exec_create(struct rh_graph *graph, unsigned long long flags, hipGraphExec_t *handle,
                          hipGraphNode_t *culprit)
{
    struct rh_exec *exec = malloc(sizeof *exec);
    if (!exec)
        return hipErrorOutOfMemory;
    *exec = (struct rh_exec){.flags = flags, .lock = PTHREAD_MUTEX_INITIALIZER};
    hipError_t err = rh_plan_init(&exec->plan, graph, culprit);
    /* Two would share the addresses of its allocations and conditions. */
    if (!err && rh_handle_get(RH_HANDLE_EXEC, graph->exec) && owns_memory(&exec->plan))
        err = hipErrorNotSupported;
    if (!err && !(exec->handle = rh_handle_create(RH_HANDLE_EXEC, exec)))
        err = hipErrorOutOfMemory;
    if (err)
        destroy(exec);
    else
        *handle = graph->exec = exec->handle;
    return err;
}

static int compare_steps(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)(*(struct rh_step *const *)a)->node,
              right = (uintptr_t)(*(struct rh_step *const *)b)->node;
    return (left > right) - (left < right);
}

hipError_t rh_exec_find(struct rh_exec *exec, hipGraphNode_t node, struct rh_step **step)
{
    size_t count = exec->plan.step_count;
    if (!rh_node_get(node))
        return hipErrorInvalidValue;
    if (!exec->by_node) {
        if (!(exec->by_node = malloc(count * sizeof *exec->by_node)))
            return hipErrorOutOfMemory;
        for (size_t i = 0; i < count; i++)
            exec->by_node[i] = &exec->plan.steps[i];
        qsort(exec->by_node, count, sizeof *exec->by_node, compare_steps);
    }
    struct rh_step *key = &(struct rh_step){.node = node};
    struct rh_step **found = bsearch(&key, exec->by_node, count, sizeof key, compare_steps);
    *step = found ? *found : NULL;
    return found ? hipSuccess : hipErrorInvalidValue;
}

static void note_change(struct rh_exec *exec, const struct rh_step *step)
{
    size_t index = (size_t)(step - exec->plan.steps), low = 0, high = exec->run_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (exec->runs[middle].end <= index)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < exec->run_count && exec->runs[low].first <= index)
        exec->runs[low].changed = true;
    exec->surveyed = false;
}

/* Gives `work` the step's old one. */
static void exchange(struct rh_exec *exec, struct rh_step *step, struct rh_work **work)
{
    struct rh_work *old = step->work;
    if (old != *work)
        note_change(exec, step);
    step->work = *work;
    *work = old;
}

static hipError_t update_steps(struct rh_exec *exec, size_t first, size_t last, struct rh_graph *graph,
                               hipGraphNode_t *culprit, hipGraphExecUpdateResult *result)
{
    struct rh_plan update = {0};
    hipError_t err = rh_plan_init(&update, graph, culprit);
    *result = err ? hipGraphExecUpdateError : rh_plan_compare(&exec->plan, first, last, &update, culprit);
    if (!err && *result != hipGraphExecUpdateSuccess)
        err = hipErrorGraphExecUpdateFailure;
    if (!err && first) {
        err = rh_holdings_share(&exec->plan.holdings, &update.holdings);
    } else if (!err) {
        struct rh_holdings old = exec->plan.holdings;
        outlast_launches(exec, &old);
        exec->plan.holdings = update.holdings;
        update.holdings = old;
    }
    for (size_t i = 1; i + 1 < update.step_count && !err; i++)
        exchange(exec, &exec->plan.steps[first + i], &update.steps[i].work);
    rh_plan_finish(&update);
    return err;
}

hipError_t rh_exec_update(struct rh_exec *exec, struct rh_graph *graph, hipGraphNode_t *culprit,
                          hipGraphExecUpdateResult *result)
{
    return update_steps(exec, 0, exec->plan.step_count - 1, graph, culprit, result);
}

static hipError_t set_child(struct rh_exec *exec, struct rh_step *step, hipGraph_t handle)
{
    struct rh_graph *graph = rh_graph_get(handle);
    hipGraphNode_t culprit;
    hipGraphExecUpdateResult result;
    if (!graph)
        return hipErrorInvalidValue;
    hipError_t err = update_steps(exec, step->opener, (size_t)(step - exec->plan.steps), graph, &culprit, &result);
    return err == hipErrorGraphExecUpdateFailure ? hipErrorInvalidValue : err;
}

hipError_t rh_exec_set(struct rh_exec *exec, struct rh_step *step, struct rh_work *work)
{
    hipError_t err = rh_work_compare(step->work, work) == hipGraphExecUpdateSuccess ? hipSuccess : hipErrorInvalidValue;
    if (!err && work->params.type == hipGraphNodeTypeGraph)
        err = set_child(exec, step, work->params.graph.graph);
    if (!err)
        exchange(exec, step, &work);
    rh_work_release(work);
    return err;
}

void rh_exec_enable(struct rh_exec *exec, struct rh_step *step, bool enabled)
{
    if (step->disabled == enabled)
        note_change(exec, step);
    step->disabled = !enabled;
}

/* A reset may not race with other calls on the device, so no launch is under way. */
static void forget_device(void *object, void *device)
{
    struct rh_exec *exec = object;
    if (exec->finished && exec->finished->device == device) {
        rh_stamp_release(exec->finished);
        exec->finished = NULL;
    }
    for (size_t i = 0; i < exec->plan.step_count; i++)
        if (exec->plan.steps[i].work->device == device) {
            rh_exec_forget_runs(exec);
            return;
        }
}

void rh_graphs_reset(struct rh_device *device)
{
    RH_GRAPH_LOCK();
    rh_handle_each(RH_HANDLE_EXEC, forget_device, device);
    rh_captures_reset(device);
    rh_works_reset(device);
    rh_graph_memory_reset(device);
}
