/* Launches an executable graph. Its steps enter the stream in the plan's order, which is one that the edges allow.
 * Where a back end has graphs of its own, each run of steps that it can take enters as one command, and keeps the
 * freedom that its edges leave. */
#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/handle.h"
#include "core/graph/buffer.h"
#include "core/graph/choice.h"
#include "core/graph/exec.h"
#include "core/memory/transfer.h"
#include "system/timeline.h"

/* Steps. The time that NVIDIA's driver takes over a graph with many branches grows with the square of its size. */
enum { LONGEST_RUN = 512 };

static bool is_foreign(const struct rh_region *region, const struct rh_device *device)
{
    return region->kind == RH_MEMORY_DEVICE && region->device->backend != device->backend;
}

/* Whether the host has to go between two back ends. */
static bool crosses(const struct rh_command *command, const struct rh_device *device)
{
    if (command->kind == RH_COMMAND_FILL)
        return is_foreign(&command->fill.to, device);
    return command->kind == RH_COMMAND_COPY &&
           (is_foreign(&command->copy.to, device) || is_foreign(&command->copy.from, device));
}

static bool is_empty(const struct rh_command *command)
{
    return (command->kind == RH_COMMAND_COPY || command->kind == RH_COMMAND_FILL) && rh_transfer_is_empty(command);
}

static bool is_event(const struct rh_work *work)
{
    return work->params.type == hipGraphNodeTypeEventRecord || work->params.type == hipGraphNodeTypeWaitEvent;
}

/* A timeline shows each kernel, which a replay would hide. */
static bool is_replayable(const struct rh_work *work)
{
    bool (*can_replay)(const struct rh_command *) = work->device->backend->can_replay;
    for (const struct rh_command *command = work->commands; command < work->commands + work->command_count; command++)
        if (!can_replay || !can_replay(command) || crosses(command, work->device))
            return false;
    return !rh_timeline_is_open();
}

static void destroy_runs(struct rh_run *runs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (runs[i].replay)
            runs[i].device->backend->replay_destroy(runs[i].device->hardware, runs[i].replay);
    free(runs);
}

void rh_exec_forget_runs(struct rh_exec *exec)
{
    destroy_runs(exec->runs, exec->run_count);
    free(exec->memory_steps);
    for (size_t i = 0; exec->has_conditions && i < exec->plan.step_count; i++) {
        rh_choice_release(exec->plan.steps[i].choice);
        exec->plan.steps[i].choice = NULL;
    }
    exec->has_conditions = false;
    exec->runs = NULL;
    exec->memory_steps = NULL;
    exec->run_count = exec->memory_step_count = 0;
    exec->surveyed = false;
}

/* Fills `runs` unless it is NULL, and returns their number. Steps that do nothing join any run. */
static size_t find_runs(const struct rh_plan *plan, struct rh_run *runs)
{
    size_t count = 0, start = 0;
    struct rh_device *open = NULL;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct rh_work *work = plan->steps[i].work;
        if (plan->steps[i].depth || work->condition.word || is_event(work) ||
            (work->command_count && !is_replayable(work))) {
            open = NULL;
            start = i + 1;
        } else if (work->command_count && (work->device != open || i - start >= LONGEST_RUN)) {
            start = open ? i : start;
            if (runs)
                runs[count] = (struct rh_run){.first = start, .device = work->device, .changed = true};
            open = work->device;
            count++;
        }
        if (open && runs)
            runs[count - 1].end = i + 1;
    }
    return count;
}

/* Hands on the replays of runs that are where they were. */
static void inherit_replays(struct rh_exec *exec, struct rh_run *runs, size_t count)
{
    for (size_t i = 0; i < count && i < exec->run_count; i++) {
        struct rh_run *old = &exec->runs[i];
        if (old->first == runs[i].first && old->end == runs[i].end && old->device == runs[i].device) {
            runs[i] = *old;
            old->replay = NULL;
        }
    }
}

/* One stream would order the branches. That hides their races from the checker, and holds all of them up where one
 * waits for a value, or where a host function leaves a GPU idle. Streams of their own cost more for each step. */
static bool wants_branches(const struct rh_plan *plan)
{
    bool joins = false, waits = rh_check_kinds & RH_CHECKS_RACES && rh_device_count() == 1;
    for (const struct rh_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        const struct rh_work *work = step->work;
        if (step->depth || work->condition.word)
            continue;
        joins |= step->edge_count > 1;
        for (size_t i = 0; i < work->command_count; i++)
            waits |= work->commands[i].kind == RH_COMMAND_WAIT_VALUE ||
                     (work->commands[i].kind == RH_COMMAND_HOST_CALL && work->device->backend->can_replay &&
                      plan->step_count <= LONGEST_RUN);
    }
    return joins && waits;
}

static hipError_t make_choices(struct rh_exec *exec)
{
    hipError_t err = hipSuccess;
    for (struct rh_step *step = exec->plan.steps; !err && step < exec->plan.steps + exec->plan.step_count; step++)
        if (step->work->condition.word && !step->depth) {
            exec->has_conditions = true;
            err = rh_choice_create(&exec->plan, step, &step->choice);
        }
    return err;
}

static hipError_t survey(struct rh_exec *exec)
{
    const struct rh_plan *plan = &exec->plan;
    exec->has_branches = wants_branches(plan);
    size_t run_count = exec->has_branches ? 0 : find_runs(plan, NULL), memory_count = 0;
    for (size_t i = 0; i < plan->step_count; i++) {
        if (rh_work_is_stale(plan->steps[i].work))
            return hipErrorContextIsDestroyed;
        memory_count += plan->steps[i].work->buffer != NULL;
    }
    struct rh_run *runs = malloc((run_count + 1) * sizeof *runs);
    size_t *memory_steps = malloc((memory_count + 1) * sizeof *memory_steps);
    if (!runs || !memory_steps) {
        free(runs);
        free(memory_steps);
        return hipErrorOutOfMemory;
    }
    if (run_count)
        find_runs(plan, runs);
    inherit_replays(exec, runs, run_count);
    rh_exec_forget_runs(exec);
    exec->runs = runs;
    exec->run_count = run_count;
    exec->memory_steps = memory_steps;
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].work->buffer)
            memory_steps[exec->memory_step_count++] = i;
    hipError_t err = make_choices(exec);
    exec->surveyed = !err;
    return err;
}

/* Edges from before the run are dropped: the stream keeps that order. */
static void describe_run(const struct rh_plan *plan, const struct rh_run *run, struct rh_replay_step *steps,
                         size_t *edges)
{
    for (size_t i = run->first; i < run->end; i++) {
        const struct rh_step *step = &plan->steps[i];
        bool idle = step->disabled || !step->work->command_count || is_empty(step->work->commands);
        struct rh_replay_step *out = &steps[i - run->first];
        *out = (struct rh_replay_step){step->work->commands, idle ? 0 : step->work->command_count, edges, 0};
        for (size_t j = step->first_edge; j < step->first_edge + step->edge_count; j++)
            if (plan->edges[j] >= run->first)
                edges[out->before_count++] = plan->edges[j] - run->first;
        edges += out->before_count;
    }
}

static hipError_t make_replay(const struct rh_plan *plan, struct rh_run *run)
{
    const struct rh_step *last = &plan->steps[run->end - 1];
    size_t count = run->end - run->first,
           edge_count = last->first_edge + last->edge_count - plan->steps[run->first].first_edge;
    struct rh_replay_step *steps = malloc(count * sizeof *steps);
    size_t *edges = malloc((edge_count + 1) * sizeof *edges);
    hipError_t err = hipErrorOutOfMemory;
    if (steps && edges) {
        describe_run(plan, run, steps, edges);
        err = run->device->backend->replay_make(run->device->hardware, steps, count, &run->replay);
    }
    run->changed = err != hipSuccess;
    free(steps);
    free(edges);
    return err == hipErrorNotReady ? hipSuccess : err;
}

static const struct rh_work *memory_work(const struct rh_exec *exec, size_t index)
{
    return exec->plan.steps[exec->memory_steps[index]].work;
}

/* Needs the graph lock, which keeps the buffers from being trimmed. */
static hipError_t map_blocks(struct rh_exec *exec)
{
    uint64_t mappings = 0;
    for (size_t i = 0; i < exec->memory_step_count; i++) {
        hipError_t err = rh_graph_buffer_map(memory_work(exec, i)->buffer);
        if (err)
            return err;
        mappings += memory_work(exec, i)->buffer->mapping;
    }
    /* A back end may have resolved addresses to the memory that was behind them. */
    for (size_t i = 0; i < exec->run_count && mappings != exec->mappings; i++)
        exec->runs[i].changed = true;
    exec->mappings = mappings;
    return hipSuccess;
}

static hipError_t make_replays(struct rh_exec *exec)
{
    hipError_t err = hipSuccess;
    for (size_t i = 0; i < exec->run_count && !err; i++)
        if (exec->runs[i].changed)
            err = make_replay(&exec->plan, &exec->runs[i]);
    return err;
}

hipError_t rh_exec_upload(struct rh_exec *exec)
{
    hipError_t err = exec->surveyed ? hipSuccess : survey(exec);
    if (err || !exec->memory_step_count)
        return err ? err : make_replays(exec);
    RH_GRAPH_LOCK();
    err = map_blocks(exec);
    return err ? err : make_replays(exec);
}

/* A buffer's first use in a launch must find it in the other state, unless the graph frees what it left allocated. */
static bool may_use_memory(const struct rh_exec *exec)
{
    uint64_t mark = rh_graph_new_mark();
    for (size_t i = 0; i < exec->memory_step_count; i++) {
        const struct rh_work *work = memory_work(exec, i);
        bool allocates = work->params.type == hipGraphNodeTypeMemAlloc;
        if (work->buffer->mark != mark && work->buffer->live == allocates &&
            !(allocates && exec->flags & hipGraphInstantiateFlagAutoFreeOnLaunch))
            return false;
        work->buffer->mark = mark;
    }
    return true;
}

struct launcher {
    struct rh_exec *exec;
    struct rh_stream *home, *current;
    size_t submissions;
};

static hipError_t move_to(struct launcher *launcher, struct rh_stream *stream)
{
    if (stream == launcher->current)
        return hipSuccess;
    struct rh_stamp *stamp;
    hipError_t err = rh_stamp_record(launcher->current, hipEventDisableTiming, &stamp);
    if (err)
        return err;
    err = rh_stamp_follow(stamp, stream);
    rh_stamp_release(stamp);
    launcher->current = stream;
    return err;
}

static hipError_t find_helper(struct rh_exec *exec, size_t index, struct rh_device *device, struct rh_stream **stream)
{
    hipStream_t *helper = &exec->helpers[index];
    hipError_t err = rh_handle_get(RH_HANDLE_STREAM, *helper)
                         ? hipSuccess
                         : rh_stream_create(device, hipStreamNonBlocking, 0, helper);
    return err ? err : rh_stream_get(*helper, stream);
}

/* Makes the current stream one of the device's, if there is a device. */
static hipError_t visit(struct launcher *launcher, struct rh_device *device)
{
    launcher->submissions++;
    if (!device || device == launcher->current->device)
        return hipSuccess;
    if (device == launcher->home->device)
        return move_to(launcher, launcher->home);
    struct rh_stream *stream;
    hipError_t err = find_helper(launcher->exec, device->ordinal, device, &stream);
    return err ? err : move_to(launcher, stream);
}

static hipError_t submit_step(struct launcher *launcher, const struct rh_step *step)
{
    const struct rh_work *work = step->work;
    if (step->disabled || step->depth || (!work->command_count && !is_event(work) && !step->choice))
        return hipSuccess;
    struct rh_event *event;
    hipError_t err = visit(launcher, work->device);
    if (!err && step->choice)
        err = rh_choice_submit(step->choice, launcher->current);
    if (!err && is_event(work) && !(err = rh_event_get(work->params.eventRecord.event, &event)))
        err = work->params.type == hipGraphNodeTypeEventRecord ? rh_event_record(event, launcher->current)
                                                               : rh_event_follow(event, launcher->current);
    for (size_t i = 0; i < work->command_count && !err; i++) {
        const struct rh_command *command = &work->commands[i];
        if (crosses(command, work->device))
            err = rh_transfer_submit(launcher->current, command, RH_PACE_ASYNCHRONOUS);
        else if (!is_empty(command))
            err = rh_stream_submit(launcher->current, command);
    }
    return err;
}

static hipError_t submit_steps(struct launcher *launcher)
{
    const struct rh_exec *exec = launcher->exec;
    const struct rh_run *run = exec->runs;
    hipError_t err = hipSuccess;
    for (size_t i = 0; i < exec->plan.step_count && !err;) {
        while (run < exec->runs + exec->run_count && run->changed) /* it has no replay yet */
            run++;
        if (run == exec->runs + exec->run_count || run->first != i) {
            err = submit_step(launcher, &exec->plan.steps[i++]);
            continue;
        }
        if (!(err = visit(launcher, run->device)))
            err = rh_stream_submit(launcher->current,
                                   &(struct rh_command){.kind = RH_COMMAND_REPLAY, .replay = run->replay});
        i = run++->end;
    }
    return err ? err : move_to(launcher, launcher->home);
}

/* Where a step went, when branches have streams of their own. */
struct placement {
    struct rh_stamp *done;
    size_t helper;
    bool is_continued;
};

/* A step continues the stream of one that it waits for, if no other has. */
static hipError_t submit_in_branch(struct launcher *launcher, struct placement *places, size_t index, size_t *branches)
{
    const struct rh_plan *plan = &launcher->exec->plan;
    const struct rh_step *step = &plan->steps[index];
    const size_t *edges = plan->edges + step->first_edge;
    size_t edge = 0;
    while (edge < step->edge_count && places[edges[edge]].is_continued)
        edge++;
    if (edge < step->edge_count)
        places[edges[edge]].is_continued = true;
    places[index].helper =
        edge < step->edge_count ? places[edges[edge]].helper : RH_MAX_DEVICES + (*branches)++ % RH_MAX_BRANCHES;
    struct rh_stream *stream;
    hipError_t err = find_helper(launcher->exec, places[index].helper, launcher->home->device, &stream);
    if (err || (!index && (err = move_to(launcher, stream))))
        return err;
    launcher->current = stream;
    for (size_t i = 0; !err && i < step->edge_count; i++)
        err = rh_stamp_follow(places[edges[i]].done, stream);
    return err || (err = submit_step(launcher, step))
               ? err
               : rh_stamp_record(launcher->current, hipEventDisableTiming, &places[index].done);
}

static hipError_t submit_branches(struct launcher *launcher)
{
    size_t count = launcher->exec->plan.step_count, branches = 0;
    struct placement *places = calloc(count, sizeof *places);
    hipError_t err = places ? hipSuccess : hipErrorOutOfMemory;
    for (size_t i = 0; !err && i < count; i++)
        err = submit_in_branch(launcher, places, i, &branches);
    for (size_t i = 0; places && i < count; i++)
        rh_stamp_release(places[i].done);
    free(places);
    return err ? err : move_to(launcher, launcher->home);
}

/* Launches of one graph follow one another, whatever their streams. A back end sees to that for a single replay. */
static hipError_t submit(struct rh_exec *exec, struct rh_stream *stream)
{
    struct launcher launcher = {.exec = exec, .home = stream, .current = stream};
    hipError_t err =
        exec->finished && exec->stream_id != stream->id ? rh_stamp_follow(exec->finished, stream) : hipSuccess;
    if (!err && exec->has_conditions && !exec->is_body)
        err = rh_choices_begin(&exec->plan, stream);
    if (err || (err = exec->has_branches ? submit_branches(&launcher) : submit_steps(&launcher)))
        return err;
    rh_stamp_release(exec->finished);
    exec->finished = NULL;
    exec->stream_id = stream->id;
    bool one_replay = exec->run_count == 1 && !exec->runs->changed && launcher.submissions == 1;
    return exec->is_body || (one_replay && !exec->plan.holdings.count)
               ? hipSuccess
               : rh_stamp_record(stream, hipEventDisableTiming, &exec->finished);
}

static hipError_t launch_with_memory(struct rh_exec *exec, struct rh_stream *stream)
{
    RH_GRAPH_LOCK();
    hipError_t err = may_use_memory(exec) ? rh_exec_upload(exec) : hipErrorInvalidValue;
    if (err || (err = submit(exec, stream)))
        return err;
    for (size_t i = 0; i < exec->memory_step_count; i++)
        rh_graph_buffer_set_live(memory_work(exec, i)->buffer,
                                 memory_work(exec, i)->params.type == hipGraphNodeTypeMemAlloc);
    return hipSuccess;
}

hipError_t rh_exec_launch(struct rh_exec *exec, struct rh_stream *stream)
{
    hipError_t err = exec->surveyed ? hipSuccess : survey(exec);
    if (err || exec->memory_step_count)
        return err ? err : launch_with_memory(exec, stream);
    err = make_replays(exec);
    return err ? err : submit(exec, stream);
}
