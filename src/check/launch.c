/* Readies what the blocks of a launch share. */
#include <stdlib.h>

#include "check/run.h"
#include "core/module/module.h"

/* Bits. A launch that synchronises takes about LAUNCH_TICKS, within these bounds for each block. It takes up to
 * MOST_TICKS to give each the usual number. Past its last tick a block's accesses to global memory no longer race with
 * its own. */
enum { LAUNCH_TICKS = 24, MOST_TICKS = 30, LEAST_SHIFT = 6, USUAL_SHIFT = 10, MOST_SHIFT = 20 };

static unsigned shift_for(uint64_t blocks)
{
    int bits = 63 - __builtin_clzl(blocks), least = RH_MAX(RH_MIN(MOST_TICKS - bits, USUAL_SHIFT), LEAST_SHIFT);
    return RH_MIN(RH_MAX(LAUNCH_TICKS - bits, least), MOST_SHIFT);
}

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
        command->shift = shift_for(blocks);
    return blocks << command->shift;
}

void rh_check_bind_kernel(struct rh_check_kernel *kernel, const void *data)
{
    kernel->data = (uintptr_t)data;
}

void rh_check_finish_launch(struct rh_check_run *run)
{
    free(run->released);
    free(run->numbers);
    rh_check_flags_destroy(run->flags);
}

static bool is_target(const struct rh_check_run *run, const struct rh_check_region *region)
{
    for (unsigned i = 0; i < run->target_count; i++)
        if (run->targets[i] == region)
            return true;
    return false;
}

static bool is_written(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return is_target(run, region) || (run->writes_variables && region->symbols);
}

/* Reads a pointer that the launch will, unless it is not in live memory. */
static bool fetch(uintptr_t address, uintptr_t *pointer, const struct rh_check_region **holder)
{
    *holder = rh_check_region_find(address);
    if (!*holder || !(*holder)->is_live || !rh_check_region_holds(*holder, address, sizeof *pointer))
        return false;
    rh_check_open((const void *)address, sizeof *pointer);
    memcpy(pointer, (const void *)address, sizeof *pointer);
    rh_check_close();
    return true;
}

/* Gives the regions that the way to the target leads through, which may be NULL. */
static bool find_pointer(const struct rh_check_run *run, const struct rh_launch *launch,
                         const struct rh_check_site *site, uintptr_t *pointer, const struct rh_check_region *holders[2])
{
    holders[0] = holders[1] = NULL;
    if (site->base == RH_BASE_ARGUMENT) {
        size_t offset = launch->function->kernel->arguments[site->variable].offset + site->extent;
        if (!rh_check_lies_in(offset, sizeof *pointer, 0, launch->argument_size))
            return false;
        memcpy(pointer, (const char *)launch->arguments + offset, sizeof *pointer);
    } else if (!fetch(run->command.kernel->data + site->extent, pointer, &holders[0])) {
        return false;
    }
    return !site->size || !*pointer || fetch(*pointer + site->size - 1, pointer, &holders[1]);
}

/* Returns whether writes through the pointer go only where the run now says. Outside the arena, an allocation may have
 * parts. */
static bool add_target(struct rh_check_run *run, uintptr_t pointer)
{
    const struct rh_check_region *region = rh_check_region_find(pointer);
    if (!pointer || is_target(run, region))
        return true;
    if (!region || !region->area || !rh_check_region_holds(region, pointer, 0) || run->target_count == RH_CHECK_TARGETS)
        return false;
    run->targets[run->target_count++] = region;
    return true;
}

/* A launch that could change one of its pointers could write anywhere, so a second round looks for that. */
static bool find_targets(struct rh_check_run *run, const struct rh_launch *launch)
{
    const struct rh_check_kernel *kernel = run->command.kernel;
    bool has_holders = false;
    for (int round = 0; round <= has_holders; round++)
        for (const struct rh_check_site *site = kernel->sites; site < kernel->sites + kernel->table->site_count;
             site++) {
            const struct rh_check_region *holders[2];
            uintptr_t pointer;
            if (site->is_untraced)
                return false;
            run->writes_variables |= site->action == RH_ACTION_TARGET && site->base == RH_BASE_UNKNOWN;
            if (site->action != RH_ACTION_TARGET || site->base == RH_BASE_UNKNOWN)
                continue;
            if (!find_pointer(run, launch, site, &pointer, holders) || !add_target(run, pointer))
                return false;
            for (int i = 0; i < 2; i++) {
                has_holders |= holders[i] != NULL;
                if (holders[i] && (is_written(run, holders[i]) || (kernel->polls && site->size)))
                    return false;
            }
        }
    return true;
}

/* Most of what a kernel reads, it does not write. Such reads need only a plane, and not even that if no other command
 * can be unordered. */
void rh_check_find_targets(struct rh_check_run *run, const struct rh_launch *launch)
{
    run->is_alone = launch->is_alone && run->horizon == run->command.first;
    run->knows_targets = run->command.end && find_targets(run, launch);
}

bool rh_check_may_write(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return !run->knows_targets || is_written(run, region);
}

bool rh_check_reads_can_race(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return !run->is_alone || region->is_host_visible || rh_check_may_write(run, region);
}
