/* Checks a stream's commands: copies and fills here, and launches by readying what their blocks share. */
#include <stdlib.h>

#include "check/run.h"
#include "core/module/module.h"

/* Bits. A launch that synchronises takes about LAUNCH_TICKS, within these bounds for each block. Past its last tick a
 * block's accesses to global memory no longer race with its own. */
enum { LAUNCH_TICKS = 24, LEAST_SHIFT = 6, MOST_SHIFT = 20 };

enum { PATTERN_WORDS = 256 };

static uint64_t volume(const uint32_t shape[3])
{
    return (uint64_t)shape[0] * shape[1] * shape[2];
}

/* Returns the ticks that it needs. */
static uint64_t prepare_launch(struct rh_check_run *run, const struct rh_launch *launch)
{
    struct rh_check_command *command = &run->command;
    const struct rh_check_kernel *kernel = command->kernel;
    memcpy(command->grid, launch->grid, sizeof command->grid);
    memcpy(command->block, launch->block, sizeof command->block);
    run->warp_size = kernel->warp_size;
    run->warps = rh_divide_up(volume(launch->block), run->warp_size);
    bool fences = rh_check_has_action(kernel, RH_ACTION_DEVICE_FENCE);
    run->has_flags = kernel->polls || fences || rh_check_has_action(kernel, RH_ACTION_BLOCK_FENCE);
    uint64_t blocks = volume(launch->grid);
    if (blocks >> (RH_CHECK_TICK_BITS - LEAST_SHIFT) ||
        (fences && !(run->released = calloc(blocks * run->warps, sizeof *run->released))))
        return 0;
    if (run->has_flags || rh_check_has_action(kernel, RH_ACTION_ARRIVE) ||
        rh_check_has_action(kernel, RH_ACTION_WARP_SYNC))
        command->shift = RH_MIN(RH_MAX(LAUNCH_TICKS - 63 + __builtin_clzl(blocks), LEAST_SHIFT), MOST_SHIFT);
    return blocks << command->shift;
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

/* Most of what a kernel reads, it does not write. Such reads need no cells if no other command can be unordered. */
static void find_targets(struct rh_check_run *run, const struct rh_launch *launch)
{
    const struct rh_check_kernel *kernel = run->command.kernel;
    run->knows_targets = launch->is_alone && run->command.end && run->horizon == run->command.first;
    for (const struct rh_check_site *site = kernel->sites; site < kernel->sites + kernel->table->site_count; site++)
        if (run->knows_targets && (site->action == RH_ACTION_WRITE || site->action == RH_ACTION_UPDATE))
            run->knows_targets = add_target(run, launch, site);
}

bool rh_check_reads_can_race(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return !run->knows_targets || is_target(run, region) || (run->writes_variables && region->symbols);
}

/* The live region that has all these bytes, or NULL. The core has refused a transfer that overruns one. */
static struct rh_check_region *region_of(struct rh_check_run *run, const struct rh_region *place, const char *action)
{
    uintptr_t address = (uintptr_t)place->address;
    struct rh_check_region *region = rh_check_region_find(address);
    if (!region || region->is_live)
        return region;
    rh_check_record(&(struct rh_check_fault){.kind = RH_CHECK_USE_AFTER_FREE,
                                             .problem = "of freed memory",
                                             .party = rh_check_party_of(&run->command, 0, 0, 0, action),
                                             .memory = rh_check_describe(region, address, address)});
    return NULL;
}

static uintptr_t row_of(const struct rh_region *place, const struct rh_extent *extent, size_t row)
{
    return (uintptr_t)place->address + row / extent->height * place->slice_pitch +
           row % extent->height * place->row_pitch;
}

void rh_check_look_for_races(struct rh_check_run *run, enum rh_check_transfer transfer, struct rh_check_region *region,
                             uintptr_t address, size_t size, const void *values)
{
    if (region->cells.writes && run->command.end)
        rh_check_race_transfer(
            run, transfer,
            &(struct rh_check_sweep){.region = region, .address = address, .size = size, .values = values});
}

/* Mappings that touch are regions of their own, so a row may run out of its first. It is then left alone. */
static void check_copy(struct rh_check_run *run, const struct rh_copy *copy)
{
    struct rh_check_region *to = region_of(run, &copy->to, "write"), *from = region_of(run, &copy->from, "read");
    size_t size = copy->extent.width;
    for (size_t row = 0; (to || from) && row < copy->extent.height * copy->extent.depth; row++) {
        uintptr_t target = row_of(&copy->to, &copy->extent, row), source = row_of(&copy->from, &copy->extent, row);
        bool reads = from && rh_check_region_holds(from, source, size);
        if (reads)
            rh_check_look_for_races(run, RH_TRANSFER_READ, from, source, size, NULL);
        if (!to || !rh_check_region_holds(to, target, size))
            continue;
        rh_check_look_for_races(run, RH_TRANSFER_WRITE, to, target, size, (const void *)source);
        if (reads)
            rh_check_copy_marks(to, target - to->start, from, source - from->start, size);
        else
            rh_check_mark(to, target - to->start, size);
    }
}

static void check_fill(struct rh_check_run *run, const struct rh_fill *fill)
{
    struct rh_check_region *to = region_of(run, &fill->to, "write");
    uint32_t pattern[PATTERN_WORDS];
    for (size_t i = 0; i < RH_COUNT(pattern); i++)
        pattern[i] = fill->value * (UINT32_MAX / (UINT32_MAX >> (32 - 8 * fill->element_size)));
    size_t size = fill->extent.width;
    for (size_t row = 0; to && row < fill->extent.height * fill->extent.depth; row++) {
        uintptr_t target = row_of(&fill->to, &fill->extent, row);
        if (!rh_check_region_holds(to, target, size))
            continue;
        for (size_t at = 0; at < size; at += sizeof pattern)
            rh_check_look_for_races(run, RH_TRANSFER_WRITE, to, target + at, RH_MIN(size - at, sizeof pattern),
                                    pattern);
        rh_check_mark(to, target - to->start, size);
    }
}

static void mark_value(const struct rh_value *value)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)value->address);
    if (region && region->is_live && rh_check_region_holds(region, (uintptr_t)value->address, value->size))
        rh_check_mark(region, (uintptr_t)value->address - region->start, value->size);
}

static void retire(struct rh_check_run *run, const void *address)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)address);
    if (!region || !region->is_live || region->start != (uintptr_t)address)
        return;
    rh_check_look_for_races(run, RH_TRANSFER_FREE, region, region->start, region->size, NULL);
    rh_check_region_end(region);
}

static const char *agent_of(const struct rh_command *command)
{
    return command->kind == RH_COMMAND_COPY      ? "a copy"
           : command->kind == RH_COMMAND_FILL    ? "a fill"
           : command->kind == RH_COMMAND_RETIRE  ? "a stream"
           : command->kind == RH_COMMAND_ROUTINE ? command->routine.name
                                                 : NULL;
}

static unsigned open_box(const struct rh_region *place, const struct rh_extent *extent)
{
    uintptr_t last_row = row_of(place, extent, extent->height * extent->depth - 1);
    if (!rh_check_is_closed((uintptr_t)place->address))
        return 0;
    rh_check_open(place->address, last_row + extent->width - (uintptr_t)place->address);
    return 1;
}

/* Opens the device memory that the command touches, and returns how many openings that took. */
static unsigned open_memory(const struct rh_command *command)
{
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
    case RH_COMMAND_ROUTINE:
        rh_check_open(NULL, 0);
        return 1;
    case RH_COMMAND_COPY:
        return open_box(&command->copy.to, &command->copy.extent) +
               open_box(&command->copy.from, &command->copy.extent);
    case RH_COMMAND_FILL:
        return open_box(&command->fill.to, &command->fill.extent);
    case RH_COMMAND_WRITE_VALUE:
    case RH_COMMAND_WAIT_VALUE:
        return open_box(&(struct rh_region){.address = command->value.address},
                        &(struct rh_extent){command->value.size, 1, 1});
    default:
        return 0;
    }
}

struct rh_check_run *rh_check_begin(const struct rh_check_ticket *ticket, const struct rh_command *command,
                                    const struct rh_check_kernel *kernel)
{
    struct rh_check_run *run = malloc(sizeof *run);
    if (!run)
        return NULL;
    *run = (struct rh_check_run){.command = {.kernel = kernel, .agent = agent_of(command), .place = ticket->place},
                                 .stream = ticket->stream,
                                 .work = command};
    uint64_t ticks = kernel ? prepare_launch(run, &command->launch) : run->command.agent != NULL;
    rh_check_enter_history(run, ticket, rh_check_kinds & RH_CHECKS(RACE) ? ticks : 0);
    run->openings = open_memory(command);
    if (kernel)
        find_targets(run, &command->launch);
    else if (command->kind == RH_COMMAND_COPY)
        check_copy(run, &command->copy);
    else if (command->kind == RH_COMMAND_FILL)
        check_fill(run, &command->fill);
    else if (command->kind == RH_COMMAND_ROUTINE)
        rh_check_routine(run, &command->routine);
    else if (command->kind == RH_COMMAND_RETIRE)
        retire(run, command->retired);
    else if (command->kind == RH_COMMAND_WRITE_VALUE)
        mark_value(&command->value);
    /* Either may tell a host thread how far the stream has come. */
    if (command->kind == RH_COMMAND_HOST_CALL || command->kind == RH_COMMAND_WRITE_VALUE)
        rh_check_follow(NULL, &run->stream->clock);
    return run;
}

void rh_check_end(struct rh_check_run *run, bool failed)
{
    while (run->openings--)
        rh_check_close();
    rh_check_leave_history(run);
    /* Whoever ended the wait is not known. */
    if (run->work->kind == RH_COMMAND_WAIT_VALUE)
        rh_check_follow_everything(run->stream);
    else if (run->work->kind == RH_COMMAND_HOST_CALL)
        rh_check_follow(&run->stream->clock, NULL);
    if (failed)
        rh_check_note_failure();
    free(run->released);
    free(run);
    rh_check_flush();
}
