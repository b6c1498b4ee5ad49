/* Checks a stream's commands, of which launch.c and routine.c take their own. */
#include <stdlib.h>

#include "check/watch.h"

enum { PATTERN_WORDS = 256 };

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
    if (region->is_watched && run->command.end && transfer != RH_TRANSFER_FREE)
        rh_check_trace(run, region, transfer == RH_TRANSFER_WRITE, address, size);
    if (region->cells.lines && run->command.end)
        rh_check_race_transfer(run, transfer, region, address, size, values);
}

/* Mappings that touch are regions of their own, so a row may run out of its first. It is then left alone. */
static void check_copy(struct rh_check_run *run, const struct rh_copy *copy)
{
    struct rh_check_region *to = region_of(run, &copy->to, "write"), *from = region_of(run, &copy->from, "read");
    size_t size = copy->extent.width;
    if (from && !from->is_host_visible && copy->to.kind != RH_MEMORY_DEVICE)
        rh_check_results(run, from);
    if (to && to->is_array) /* a filter reads texels that it gives no weight */
        rh_check_region_expose(to);
    for (size_t row = 0; (to || from) && row < copy->extent.height * copy->extent.depth; row++) {
        uintptr_t target = row_of(&copy->to, &copy->extent, row), source = row_of(&copy->from, &copy->extent, row);
        bool reads = from && rh_check_region_holds(from, source, size);
        if (reads)
            rh_check_look_for_races(run, RH_TRANSFER_READ, from, source, size, NULL);
        if (!to || !rh_check_region_holds(to, target, size))
            continue;
        rh_check_look_for_races(run, RH_TRANSFER_WRITE, to, target, size, (const void *)source);
        if (reads)
            rh_check_replace_marks(to, target - to->start, from, source - from->start, size);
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

static void grant(const void *address)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)address);
    if (region && region->is_graphs)
        rh_check_region_renew(region);
}

static void retire(struct rh_check_run *run, const void *address)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)address);
    if (!region || !region->is_live || region->start != (uintptr_t)address)
        return;
    if (region->freer)
        run->command.place = region->freed = region->freer;
    rh_check_look_for_races(run, RH_TRANSFER_FREE, region, region->start, region->size, NULL);
    rh_check_region_end(region);
    if (region->is_graphs)
        rh_check_arena_empty(region);
}

static const char *agent_of(const struct rh_command *command)
{
    return command->kind == RH_COMMAND_COPY      ? "a copy"
           : command->kind == RH_COMMAND_FILL    ? "a fill"
           : command->kind == RH_COMMAND_RETIRE  ? "a stream"
           : command->kind == RH_COMMAND_ROUTINE ? command->routine.name
                                                 : NULL;
}

static unsigned open_box(struct rh_check_run *run, const struct rh_region *place, const struct rh_extent *extent)
{
    uintptr_t start = (uintptr_t)place->address;
    size_t size = row_of(place, extent, extent->height * extent->depth - 1) + extent->width - start;
    if (!rh_check_is_closed(start)) {
        rh_check_lift_guards(run, start, size);
        return 0;
    }
    rh_check_open(place->address, size);
    return 1;
}

/* Opens the memory that the command touches, and returns how many openings of device memory that took. */
static unsigned open_memory(struct rh_check_run *run, const struct rh_command *command)
{
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        rh_check_lift_guards(run, 0, SIZE_MAX);
        rh_check_open_to_kernel(run);
        return 1;
    case RH_COMMAND_ROUTINE:
        rh_check_lift_guards(run, 0, SIZE_MAX);
        rh_check_open(NULL, 0);
        return 1;
    case RH_COMMAND_COPY:
        return open_box(run, &command->copy.to, &command->copy.extent) +
               open_box(run, &command->copy.from, &command->copy.extent);
    case RH_COMMAND_FILL:
        return open_box(run, &command->fill.to, &command->fill.extent);
    case RH_COMMAND_WRITE_VALUE:
    case RH_COMMAND_WAIT_VALUE:
        return open_box(run, &(struct rh_region){.address = command->value.address},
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
    uint64_t ticks = kernel ? rh_check_prepare_launch(run, &command->launch) : run->command.agent != NULL;
    rh_check_enter_history(run, ticket, rh_check_kinds & RH_CHECKS_RACES ? ticks : 0);
    run->openings = open_memory(run, command);
    if (kernel)
        rh_check_find_targets(run, &command->launch);
    else if (command->kind == RH_COMMAND_COPY)
        check_copy(run, &command->copy);
    else if (command->kind == RH_COMMAND_FILL)
        check_fill(run, &command->fill);
    else if (command->kind == RH_COMMAND_ROUTINE)
        rh_check_routine(run, &command->routine);
    else if (command->kind == RH_COMMAND_GRANT)
        grant(command->granted);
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
    if (run->command.kernel)
        rh_check_note_kernel_end(run, failed);
    while (run->openings--)
        rh_check_close();
    if (run->watch.has_entered)
        rh_check_leave_watched(run, failed);
    rh_check_leave_history(run);
    /* Whoever ended the wait is not known. */
    if (run->work->kind == RH_COMMAND_WAIT_VALUE)
        rh_check_follow_everything(run->stream);
    else if (run->work->kind == RH_COMMAND_HOST_CALL)
        rh_check_follow(&run->stream->clock, NULL);
    if (failed)
        rh_check_note_failure();
    rh_check_finish_launch(run);
    free(run);
    rh_check_flush();
}
