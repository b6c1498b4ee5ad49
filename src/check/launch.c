/* Readies what the blocks of a launch share. */
#include <stdlib.h>

#include "check/run.h"
#include "core/module/module.h"

/* Bits. A launch that synchronises takes about LAUNCH_TICKS, within these bounds for each block. Past its last tick a
 * block's accesses to global memory no longer race with its own. */
enum { LAUNCH_TICKS = 24, LEAST_SHIFT = 6, MOST_SHIFT = 20 };

static uint64_t volume(const uint32_t shape[3])
{
    return (uint64_t)shape[0] * shape[1] * shape[2];
}

uint64_t rh_check_prepare_launch(struct rh_check_run *run, const struct rh_launch *launch)
{
    struct rh_check_command *command = &run->command;
    const struct rh_check_kernel *kernel = command->kernel;
    memcpy(command->grid, launch->grid, sizeof command->grid);
    memcpy(command->block, launch->block, sizeof command->block);
    run->warp_size = kernel->warp_size;
    run->warps = rh_divide_up(volume(launch->block), run->warp_size);
    bool fences = rh_check_has_action(kernel, RH_ACTION_DEVICE_FENCE);
    run->has_flags = kernel->polls || fences || rh_check_has_action(kernel, RH_ACTION_BLOCK_FENCE);
    if ((fences || rh_check_has_action(kernel, RH_ACTION_BLOCK_FENCE)) && rh_check_kinds & RH_CHECKS_RACES)
        run->flags = rh_check_flags_create();
    uint64_t blocks = volume(launch->grid);
    if (blocks >> (RH_CHECK_TICK_BITS - LEAST_SHIFT) ||
        (fences && !(run->released = calloc(blocks * run->warps, sizeof *run->released))))
        return 0;
    if (run->has_flags || rh_check_has_action(kernel, RH_ACTION_ARRIVE) ||
        rh_check_has_action(kernel, RH_ACTION_WARP_SYNC))
        command->shift = RH_MIN(RH_MAX(LAUNCH_TICKS - 63 + __builtin_clzl(blocks), LEAST_SHIFT), MOST_SHIFT);
    return blocks << command->shift;
}

void rh_check_finish_launch(struct rh_check_run *run)
{
    free(run->released);
    rh_check_flags_destroy(run->flags);
}

static bool is_target(const struct rh_check_run *run, const struct rh_check_region *region)
{
    for (unsigned i = 0; i < run->target_count; i++)
        if (run->targets[i] == region)
            return true;
    return false;
}

/* Returns whether the site writes only where the run now says. Outside the arena, an allocation may have parts. */
static bool add_target(struct rh_check_run *run, const struct rh_launch *launch, const struct rh_check_site *site)
{
    run->writes_variables |= site->base == RH_BASE_VARIABLE;
    if (site->base != RH_BASE_ARGUMENT)
        return site->base != RH_BASE_UNKNOWN;
    uintptr_t origin;
    memcpy(&origin, (const char *)launch->arguments + launch->function->kernel->arguments[site->variable].offset,
           sizeof origin);
    const struct rh_check_region *region = rh_check_region_find(origin);
    if (!origin || is_target(run, region))
        return true;
    if (!region || !region->area || !rh_check_region_holds(region, origin, 0) || run->target_count == RH_CHECK_TARGETS)
        return false;
    run->targets[run->target_count++] = region;
    return true;
}

/* Most of what a kernel reads, it does not write. Such reads need few cells, and none if no other command can be
 * unordered. */
void rh_check_find_targets(struct rh_check_run *run, const struct rh_launch *launch)
{
    const struct rh_check_kernel *kernel = run->command.kernel;
    run->is_alone = launch->is_alone && run->horizon == run->command.first;
    run->knows_targets = run->command.end;
    for (const struct rh_check_site *site = kernel->sites; site < kernel->sites + kernel->table->site_count; site++)
        if (run->knows_targets && (site->action == RH_ACTION_WRITE || site->action == RH_ACTION_UPDATE))
            run->knows_targets = add_target(run, launch, site);
}

bool rh_check_may_write(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return !run->knows_targets || is_target(run, region) || (run->writes_variables && region->symbols);
}

bool rh_check_reads_can_race(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return !run->is_alone || region->is_host_visible || rh_check_may_write(run, region);
}
