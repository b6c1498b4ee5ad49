#include "core/module/multi_grid.h"

#include <stdlib.h>

#include "devlib/grid.h"

_Static_assert(RH_MAX_DEVICES <= RH_MAX_GRIDS, "each device may have a grid");

struct group {
    struct rh_multi_grid shared;
    atomic_int references; /* one for each grid that has not ended */
};

static void end_grid(void *context)
{
    struct group *group = context;
    __atomic_fetch_add(&group->shared.ended, 1, __ATOMIC_RELEASE);
    if (!--group->references)
        free(group);
}

/* Ends the grid in any case: at once if it did not start, and otherwise after it. */
static hipError_t submit(struct group *group, struct rh_stream *stream, const struct rh_command *launch)
{
    hipError_t err = rh_stream_submit(stream, launch);
    if (!err && !(err = rh_stream_submit(stream, &(struct rh_command){.kind = RH_COMMAND_HOST_CALL,
                                                                      .host_call = {end_grid, group, NULL}})))
        return hipSuccess;
    __atomic_fetch_add(&group->shared.ended, 1, __ATOMIC_RELEASE); /* or it might wait for grids that never start */
    rh_stream_wait(stream, true);
    end_grid(group);
    return err;
}

static void add_grid(struct rh_multi_grid *shared, const struct rh_launch *launch)
{
    uint32_t blocks = launch->grid[0] * launch->grid[1] * launch->grid[2], rank = shared->count++;
    shared->blocks += blocks;
    shared->threads_before[rank + 1] =
        shared->threads_before[rank] + blocks * launch->block[0] * launch->block[1] * launch->block[2];
}

static hipError_t submit_all(struct rh_command *commands, struct rh_stream *const *streams, int count)
{
    struct group *group = malloc(sizeof *group);
    if (!group)
        return hipErrorOutOfMemory;
    *group = (struct group){.references = count};
    for (int i = 0; i < count; i++)
        add_grid(&group->shared, &commands[i].launch);
    hipError_t err = hipSuccess;
    for (int i = 0; i < count; i++) {
        commands[i].launch.multi_grid = &group->shared; // NOLINT(clang-analyzer-unix.Malloc): grid i has a reference
        commands[i].launch.grid_rank = (uint32_t)i;
        if (err)
            end_grid(group);
        else
            err = submit(group, streams[i], &commands[i]);
    }
    return err;
}

hipError_t rh_multi_grid_submit(const struct rh_launch_request *requests, struct rh_stream *const *streams, int count)
{
    struct rh_command commands[RH_MAX_DEVICES];
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size = RH_MAX(size, requests[i].function->kernel->argument_size);
    char *arguments = malloc(size * (size_t)count + 1);
    hipError_t err = arguments ? hipSuccess : hipErrorOutOfMemory;
    for (int i = 0; !err && i < count; i++)
        err =
            count == 1 || streams[i]->device->info.properties.cooperativeMultiDeviceLaunch
                ? rh_launch_prepare(&requests[i], streams[i]->device, false, arguments + size * (size_t)i, &commands[i])
                : hipErrorNotSupported;
    if (!err)
        err = count == 1 ? rh_stream_submit(*streams, commands) : submit_all(commands, streams, count);
    free(arguments);
    return err;
}
