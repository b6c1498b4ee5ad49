#include "core/base/command.h"

#include <hip/hip_runtime_api.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "util/macros.h"

size_t rh_command_baggage(const struct rh_command *command)
{
    if (command->kind == RH_COMMAND_LAUNCH)
        return command->launch.argument_size + command->launch.argument_alignment - 1;
    if (command->kind == RH_COMMAND_ROUTINE)
        return command->routine.size + RH_ROUTINE_ALIGNMENT - 1;
    const struct rh_extent *extent = &command->copy.extent;
    return command->kind == RH_COMMAND_COPY && command->copy.eager ? extent->width * extent->height * extent->depth : 0;
}

static void take_source_along(struct rh_copy *copy, char *room)
{
    const struct rh_region from = copy->from;
    const struct rh_extent *extent = &copy->extent;
    copy->from =
        (struct rh_region){.address = room, .row_pitch = extent->width, .slice_pitch = extent->width * extent->height};
    for (size_t z = 0; z < extent->depth; z++)
        for (size_t y = 0; y < extent->height; y++, room += extent->width)
            memcpy(room, rh_region_at(&from, 0, y, z), extent->width);
}

void rh_command_take_along(struct rh_command *command, void *room)
{
    struct rh_launch *launch = &command->launch;
    if (command->kind == RH_COMMAND_LAUNCH)
        launch->arguments = memcpy((void *)rh_align_up((uintptr_t)room, launch->argument_alignment), launch->arguments,
                                   launch->argument_size);
    else if (command->kind == RH_COMMAND_ROUTINE)
        command->routine.arguments = memcpy((void *)rh_align_up((uintptr_t)room, RH_ROUTINE_ALIGNMENT),
                                            command->routine.arguments, command->routine.size);
    else if (command->kind == RH_COMMAND_COPY && command->copy.eager)
        take_source_along(&command->copy, room);
}

bool rh_region_is_contiguous(const struct rh_region *region, const struct rh_extent *extent)
{
    return (extent->height == 1 || region->row_pitch == extent->width) &&
           (extent->depth == 1 || region->slice_pitch == extent->width * extent->height);
}

size_t rh_copy_contiguous_size(const struct rh_copy *copy)
{
    const struct rh_extent *extent = &copy->extent;
    bool is_whole = rh_region_is_contiguous(&copy->to, extent) && rh_region_is_contiguous(&copy->from, extent);
    return is_whole ? extent->width * extent->height * extent->depth : 0;
}

void rh_host_call_run(const struct rh_host_call *call, int status)
{
    if (call->status)
        *call->status = status;
    call->function(call->context);
}

uint64_t rh_value_read(const struct rh_value *value)
{
    return value->size == 4 ? __atomic_load_n((uint32_t *)value->host, __ATOMIC_SEQ_CST)
                            : __atomic_load_n((uint64_t *)value->host, __ATOMIC_SEQ_CST);
}

bool rh_value_holds(const struct rh_value *value, uint64_t word)
{
    switch (value->condition) {
    case hipStreamWaitValueGte:
        return (word & value->mask) >= value->value;
    case hipStreamWaitValueEq:
        return (word & value->mask) == value->value;
    case hipStreamWaitValueAnd:
        return word & value->mask & value->value;
    default:
        return ~(word | value->value) & value->mask & (value->size == 4 ? UINT32_MAX : UINT64_MAX);
    }
}

void rh_value_write(const struct rh_value *value)
{
    if (value->size == 4)
        __atomic_store_n((uint32_t *)value->address, (uint32_t)value->value, __ATOMIC_SEQ_CST);
    else
        __atomic_store_n((uint64_t *)value->address, value->value, __ATOMIC_SEQ_CST);
}

int rh_value_await(const struct rh_value *value, bool asks,
                   int (*read)(void *context, const struct rh_value *value, uint64_t *word), void *context)
{
    /* Nanoseconds. Asking takes a lock that launches need, so many waiters share the same rate. */
    enum { SHORTEST_PAUSE = 1000, LONGEST_PAUSE = 1000000, PAUSE_PER_WAITER = 100000 };
    static atomic_int askers;
    askers += asks;
    int err;
    uint64_t word = 0;
    for (long pause = SHORTEST_PAUSE; !(err = read(context, value, &word)) && !rh_value_holds(value, word);
         pause = RH_MIN(pause + pause / 8, LONGEST_PAUSE)) {
        long shared = asks ? RH_MIN(askers - 1, 1000) * (long)PAUSE_PER_WAITER : 0;
        nanosleep(&(struct timespec){.tv_nsec = pause + shared}, NULL);
    }
    askers -= asks;
    return err;
}
