/* A replay is an instantiated CUDA graph. It is built by capturing the calls that submit commands to a stream, so
 * that each kind of command is spelt out once. */
#include <stdlib.h>

#include "backend/nvidia/program.h"

/* Branches that may run at once. The driver is slow over a graph that has thousands. */
enum { LANES = 64 };

struct builder {
    struct rh_gpu *gpu;
    CUstream stream;
    CUgraphNode *ends;        /* each step's last node; NULL if it and all before it do nothing */
    CUgraphNode *before;      /* room for one step's dependencies, and one more */
    CUgraphNode lanes[LANES]; /* the last node of each */
    unsigned turn;
};

static int compare_nodes(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)*(const CUgraphNode *)a, right = (uintptr_t)*(const CUgraphNode *)b;
    return (left > right) - (left < right);
}

/* Steps that do nothing stand for an earlier node, so the same one can come up twice. */
static size_t gather(struct builder *builder, const struct rh_replay_step *step)
{
    size_t count = 0;
    for (size_t i = 0; i < step->before_count; i++)
        builder->before[i] = builder->ends[step->before[i]];
    qsort(builder->before, step->before_count, sizeof *builder->before, compare_nodes);
    for (size_t i = 0; i < step->before_count; i++)
        if (builder->before[i] && (!count || builder->before[i] != builder->before[count - 1]))
            builder->before[count++] = builder->before[i];
    return count;
}

/* A step continues a lane that it waits for. Failing that it takes the next in turn, and waits for that too. */
static CUgraphNode *join_lane(struct builder *builder, size_t *count)
{
    for (CUgraphNode *lane = builder->lanes; lane < builder->lanes + LANES; lane++)
        if (bsearch(lane, builder->before, *count, sizeof *lane, compare_nodes))
            return lane;
    CUgraphNode *lane = &builder->lanes[builder->turn++ % LANES];
    if (*lane)
        builder->before[(*count)++] = *lane;
    return lane;
}

static hipError_t capture_step(struct builder *builder, const struct rh_replay_step *step, CUgraphNode *end)
{
    size_t count = gather(builder, step);
    if (!step->command_count && count <= 1) {
        *end = count ? builder->before[0] : NULL;
        return hipSuccess;
    }
    CUgraphNode *lane = join_lane(builder, &count);
    hipError_t err = RH_CU(StreamUpdateCaptureDependencies, builder->stream, builder->before, count,
                           CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    for (size_t i = 0; i < step->command_count && !err; i++)
        err = rh_gpu_issue(builder->gpu, builder->stream, &step->commands[i]);
    int status;
    CUgraph graph;
    const CUgraphNode *tail;
    if (err || (err = RH_CU(StreamGetCaptureInfo, builder->stream, &status, NULL, &graph, &tail, &count)))
        return err;
    if (count == 1)
        *end = tail[0];
    else if ((err = RH_CU(GraphAddEmptyNode, end, graph, tail, count)))
        return err;
    *lane = *end;
    return hipSuccess;
}

static hipError_t capture(struct builder *builder, const struct rh_replay_step *steps, size_t count, CUgraph *graph)
{
    hipError_t err = RH_CU(StreamBeginCapture, builder->stream, CU_STREAM_CAPTURE_MODE_RELAXED);
    if (err)
        return err;
    /* The graph's end waits for every node anyway. */
    while (count && !steps[count - 1].command_count)
        count--;
    for (size_t i = 0; i < count && !err; i++)
        err = capture_step(builder, &steps[i], &builder->ends[i]);
    hipError_t ended = RH_CU(StreamEndCapture, builder->stream, graph);
    return err ? err : ended;
}

void rh_gpu_release_replay(struct rh_gpu_replay *replay)
{
    if (!replay || --replay->references)
        return;
    RH_GPU_CALL(replay->gpu, GraphExecDestroy, replay->exec);
    if (replay->backlog)
        rh_backlog_release(replay->backlog);
    free(replay);
}

/* Updating is several times cheaper than instantiating, where the driver can. It would change a launch in a backlog. */
static hipError_t instantiate(struct rh_gpu *gpu, CUgraph graph, struct rh_gpu_replay **replay)
{
    struct rh_gpu_replay *old = *replay;
    CUgraphExecUpdateResultInfo outcome;
    if (old && old->references == 1 && rh_cuda.GraphExecUpdate(old->exec, graph, &outcome) == CUDA_SUCCESS)
        return hipSuccess;
    struct rh_gpu_replay *made = malloc(sizeof *made);
    if (!made)
        return hipErrorOutOfMemory;
    *made = (struct rh_gpu_replay){.references = 1, .gpu = gpu};
    hipError_t err = RH_CU(GraphInstantiateWithFlags, &made->exec, graph, 0);
    if (err) {
        free(made);
        return err;
    }
    if (old && old->backlog) {
        (made->backlog = old->backlog)->references++;
        made->count = old->count;
        made->is_heir = true;
    }
    rh_gpu_release_replay(old);
    *replay = made;
    return hipSuccess;
}

bool rh_nvidia_can_replay(const struct rh_command *command)
{
    if (command->kind == RH_COMMAND_LAUNCH)
        return !command->launch.cooperative &&
               !((const struct rh_gpu_program *)command->launch.program)->code.reads_arguments;
    return command->kind == RH_COMMAND_COPY || command->kind == RH_COMMAND_FILL ||
           (command->kind == RH_COMMAND_WRITE_VALUE && command->value.kind != RH_MEMORY_MANAGED);
}

static hipError_t load_kernels(const struct rh_replay_step *steps, size_t count, bool *may_wait)
{
    hipError_t err = hipSuccess;
    for (const struct rh_replay_step *step = steps; step < steps + count; step++) {
        for (size_t i = 0; i < step->command_count && !err; i++) {
            if (step->commands[i].kind != RH_COMMAND_LAUNCH)
                continue;
            struct rh_gpu_program *program = (struct rh_gpu_program *)step->commands[i].launch.program;
            *may_wait |= program->code.may_wait;
            err = rh_gpu_place(program, RH_NEED_LAUNCHABLE_NOW, &(struct rh_gpu_place){0});
        }
    }
    return err;
}

hipError_t rh_nvidia_replay_make(struct rh_hardware *hardware, const struct rh_replay_step *steps, size_t count,
                                 struct rh_replay **replay)
{
    bool may_wait = false;
    hipError_t err = load_kernels(steps, count, &may_wait);
    if (err)
        return err;
    struct builder builder = {.gpu = rh_gpu_of(hardware), .ends = malloc((2 * count + 1) * sizeof *builder.ends)};
    if (!builder.ends)
        return hipErrorOutOfMemory;
    builder.before = builder.ends + count;
    CUgraph graph = NULL;
    err = RH_GPU_CALL(builder.gpu, StreamCreateWithPriority, &builder.stream, CU_STREAM_NON_BLOCKING, 0);
    if (!err && !(err = capture(&builder, steps, count, &graph)))
        err = instantiate(builder.gpu, graph, (struct rh_gpu_replay **)replay);
    if (!err)
        ((struct rh_gpu_replay *)*replay)->may_wait = may_wait;
    if (graph)
        rh_cuda.GraphDestroy(graph);
    if (builder.stream)
        rh_cuda.StreamDestroy(builder.stream);
    free(builder.ends);
    return err;
}

void rh_nvidia_replay_destroy(struct rh_hardware *hardware, struct rh_replay *replay)
{
    (void)hardware;
    rh_gpu_release_replay((struct rh_gpu_replay *)replay);
}
