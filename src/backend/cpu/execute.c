/* Does the work of one command. */
#include <time.h>

#include "backend/cpu/cpu.h"
#include "check/filter.h"
#include "core/base/sweep.h"
#include "system/float_modes.h"
#include "util/macros.h"

static hipError_t launch(const struct rh_cpu_device *device, const struct rh_launch *launch, unsigned most_workers,
                         struct rh_check_run *check, struct rh_hang_work *hangs)
{
    const struct rh_cpu_program *program = (const struct rh_cpu_program *)launch->program;
    check = rh_check_watcher_of(check);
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
        .hangs = check ? hangs : NULL,
    };
    switch (launch->prospect ? rh_cpu_run_with_prospect(&work, launch) : rh_engine_run(&work)) {
    case RH_ENGINE_OK:
        return hipSuccess;
    case RH_ENGINE_OUT_OF_MEMORY:
        return hipErrorLaunchOutOfResources;
    case RH_ENGINE_ILLEGAL_ADDRESS:
        return hipErrorIllegalAddress;
    case RH_ENGINE_DEADLOCK:
        return hipErrorLaunchTimeOut;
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

/* A plain store by anybody can end the wait, so there is nothing to sleep on. */
static void wait_for_value(const struct rh_cpu_device *device, const struct rh_value *value, struct rh_hang_work *hangs)
{
    for (long pause = 1000;
         !(hangs ? rh_hang_value_holds(hangs) : rh_value_holds(value, rh_value_read(value))) && !device->fault;
         pause = RH_MIN(pause + pause / 4, 1000000))
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
}

static void execute(struct rh_cpu_device *device, const struct rh_command *command, unsigned most_workers,
                    struct rh_check_run *check, struct rh_hang_work *hangs)
{
    int err = hipSuccess, none = hipSuccess;
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        err = launch(device, &command->launch, most_workers, check, hangs);
        break;
    case RH_COMMAND_ROUTINE:
        if (!check || !rh_check_withholds(check))
            err = run_routine(&command->routine);
        break;
    case RH_COMMAND_COPY:
        rh_host_copy(&command->copy);
        break;
    case RH_COMMAND_FILL:
        rh_host_fill(&command->fill);
        break;
    case RH_COMMAND_HOST_CALL:
        rh_host_call_run(&command->host_call, device->fault);
        break;
    case RH_COMMAND_WRITE_VALUE:
        rh_value_write(&command->value);
        break;
    case RH_COMMAND_WAIT_VALUE:
        wait_for_value(device, &command->value, hangs);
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

void rh_cpu_execute(struct rh_cpu_device *device, const struct rh_task *task, unsigned most_workers,
                    const struct rh_check_ticket *ticket, struct rh_hang_stream *hangs)
{
    const struct rh_command *command = &task->command;
    if (device->fault && command->kind != RH_COMMAND_HOST_CALL)
        return;
    struct rh_check_run *check = ticket ? rh_check_begin(ticket, command, checks_of(command)) : NULL;
    bool is_ready = (!hangs || rh_hang_begin(hangs, task, check)) && (!ticket || check);
    if (!is_ready)
        device->fault = hipErrorLaunchOutOfResources;
    if (is_ready || command->kind == RH_COMMAND_HOST_CALL)
        execute(device, command, most_workers, check, hangs ? hangs->work : NULL);
    if (hangs)
        rh_hang_end(hangs, task);
    if (check)
        rh_check_end(check, device->fault);
}
