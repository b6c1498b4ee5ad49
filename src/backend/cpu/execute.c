/* Does the work of one command. */
#include <time.h>

#include "backend/cpu/cpu.h"
#include "system/float_modes.h"
#include "system/workers.h"
#include "util/macros.h"

/* A copy or fill is shared among the workers in pieces of this size, if it has at least four. */
enum { PIECE_SIZE = 256 << 10, PARALLEL_SIZE = 4 * PIECE_SIZE };

/* A box of bytes, taken as one run in the order of its rows. */
struct sweep {
    const struct rh_region *to, *from; /* no `from` in a fill */
    struct rh_extent extent;
    uint32_t pattern;
};

static char *locate(const struct rh_region *region, size_t x, size_t y, size_t z)
{
    return (char *)region->address + z * region->slice_pitch + y * region->row_pitch + x;
}

/* `to` is a multiple of the pattern's period. */
static void fill_bytes(char *to, size_t size, uint32_t pattern)
{
    if (pattern == (pattern & 0xff) * 0x01010101u) {
        memset(to, (int)(pattern & 0xff), size);
        return;
    }
    uint32_t line[16];
    for (size_t i = 0; i < RH_COUNT(line); i++)
        line[i] = pattern;
    for (; size >= sizeof line; to += sizeof line, size -= sizeof line)
        memcpy(to, line, sizeof line);
    memcpy(to, line, size);
}

static size_t total_size(const struct sweep *sweep)
{
    return sweep->extent.width * sweep->extent.height * sweep->extent.depth;
}

static void sweep_bytes(const struct sweep *sweep, size_t start, size_t end)
{
    const struct rh_extent *extent = &sweep->extent;
    size_t x = start % extent->width, y = start / extent->width % extent->height;
    for (size_t z = start / extent->width / extent->height; start < end; x = 0) {
        size_t size = RH_MIN(extent->width - x, end - start);
        if (sweep->from)
            memmove(locate(sweep->to, x, y, z), locate(sweep->from, x, y, z), size);
        else
            fill_bytes(locate(sweep->to, x, y, z), size, sweep->pattern);
        start += size;
        if (++y == extent->height) {
            y = 0;
            z++;
        }
    }
}

static void sweep_piece(void *context, size_t index)
{
    sweep_bytes(context, index * PIECE_SIZE, RH_MIN((index + 1) * PIECE_SIZE, total_size(context)));
}

static bool overlaps(const struct sweep *sweep)
{
    size_t x = sweep->extent.width, y = sweep->extent.height - 1, z = sweep->extent.depth - 1;
    return sweep->from && (uintptr_t)sweep->to->address < (uintptr_t)locate(sweep->from, x, y, z) &&
           (uintptr_t)sweep->from->address < (uintptr_t)locate(sweep->to, x, y, z);
}

static void run_sweep(struct sweep *sweep)
{
    size_t size = total_size(sweep);
    if (size < PARALLEL_SIZE || overlaps(sweep))
        sweep_bytes(sweep, 0, size);
    else
        rh_workers_each(rh_divide_up(size, PIECE_SIZE), sweep_piece, sweep);
}

static void copy(const struct rh_copy *copy)
{
    run_sweep(&(struct sweep){&copy->to, &copy->from, copy->extent, 0});
}

static void fill(const struct rh_fill *fill)
{
    uint32_t repeat = fill->element_size == 1 ? 0x01010101 : fill->element_size == 2 ? 0x00010001 : 1;
    run_sweep(&(struct sweep){&fill->to, NULL, fill->extent, fill->value * repeat});
}

static hipError_t launch(const struct rh_cpu_device *device, const struct rh_launch *launch, unsigned most_workers,
                         struct rh_check_run *check)
{
    const struct rh_cpu_program *program = (const struct rh_cpu_program *)launch->program;
    struct rh_engine_launch work = {
        .program = program->code,
        .name = program->name,
        .arguments = launch->arguments,
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .block = {launch->block[0], launch->block[1], launch->block[2]},
        .box = {.count = {launch->grid[0], launch->grid[1], launch->grid[2]}},
        .dynamic_shared = launch->dynamic_shared,
        .services = launch->services,
        .cooperative = launch->cooperative,
        .abandoned = &device->fault, /* what it waits for may have been the work of the kernel that failed */
        .multi_grid = launch->multi_grid,
        .grid_rank = launch->grid_rank,
        .most_workers = most_workers,
        .check = check,
    };
    switch (launch->prospect ? rh_cpu_run_with_prospect(&work, launch) : rh_engine_run(&work)) {
    case RH_ENGINE_OK:
        return hipSuccess;
    case RH_ENGINE_OUT_OF_MEMORY:
        return hipErrorLaunchOutOfResources;
    case RH_ENGINE_ILLEGAL_ADDRESS:
        return hipErrorIllegalAddress;
    default:
        return hipErrorLaunchFailure;
    }
}

static hipError_t run_routine(const struct rh_routine *routine)
{
    rh_float_modes modes = rh_float_modes_reset();
    hipError_t err = routine->run(routine->arguments, NULL);
    rh_float_modes_restore(&modes);
    return err;
}

static void write_value(const struct rh_value *value)
{
    if (value->size == 4)
        __atomic_store_n((uint32_t *)value->address, (uint32_t)value->value, __ATOMIC_SEQ_CST);
    else
        __atomic_store_n((uint64_t *)value->address, value->value, __ATOMIC_SEQ_CST);
}

/* A plain store by anybody can end the wait, so there is nothing to sleep on. */
static void wait_for_value(const struct rh_cpu_device *device, const struct rh_value *value)
{
    for (long pause = 1000; !rh_value_holds(value, rh_value_read(value)) && !device->fault;
         pause = RH_MIN(pause + pause / 4, 1000000))
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
}

static void execute(struct rh_cpu_device *device, const struct rh_command *command, unsigned most_workers,
                    struct rh_check_run *check)
{
    int err = hipSuccess, none = hipSuccess;
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        err = launch(device, &command->launch, most_workers, check);
        break;
    case RH_COMMAND_ROUTINE:
        if (!check || !rh_check_withholds(check))
            err = run_routine(&command->routine);
        break;
    case RH_COMMAND_COPY:
        copy(&command->copy);
        break;
    case RH_COMMAND_FILL:
        fill(&command->fill);
        break;
    case RH_COMMAND_HOST_CALL:
        rh_host_call_run(&command->host_call, device->fault);
        break;
    case RH_COMMAND_WRITE_VALUE:
        write_value(&command->value);
        break;
    case RH_COMMAND_WAIT_VALUE:
        wait_for_value(device, &command->value);
        break;
    default: /* a prefetch has nowhere to move memory to */
        break;
    }
    if (err)
        atomic_compare_exchange_strong(&device->fault, &none, err);
}

static const struct rh_check_kernel *checks_of(const struct rh_command *command)
{
    return command->kind == RH_COMMAND_LAUNCH ? ((const struct rh_cpu_program *)command->launch.program)->check : NULL;
}

bool rh_cpu_may_wait(const struct rh_command *command)
{
    return command->kind == RH_COMMAND_HOST_CALL || command->kind == RH_COMMAND_WAIT_VALUE ||
           (checks_of(command) && rh_check_may_wait(checks_of(command)));
}

void rh_cpu_execute(struct rh_cpu_device *device, const struct rh_command *command, unsigned most_workers,
                    const struct rh_check_ticket *ticket)
{
    if (device->fault && command->kind != RH_COMMAND_HOST_CALL)
        return;
    struct rh_check_run *check = ticket ? rh_check_begin(ticket, command, checks_of(command)) : NULL;
    if (ticket && !check)
        device->fault = hipErrorLaunchOutOfResources;
    if (!ticket || check || command->kind == RH_COMMAND_HOST_CALL)
        execute(device, command, most_workers, check);
    if (check)
        rh_check_end(check, device->fault);
}
