#include "core/process.h"

#include <stdlib.h>

#include "core/base/backlog.h"
#include "core/base/lifetime.h"
#include "core/graph/capture.h"
#include "core/graph/exec.h"
#include "core/jit/job.h"
#include "core/memory/array.h"
#include "core/memory/ipc.h"
#include "core/memory/memory.h"
#include "core/memory/pool.h"
#include "core/memory/services.h"
#include "core/memory/texture.h"
#include "core/module/module.h"
#include "core/stream/event.h"
#include "core/stream/retire.h"
#include "core/stream/stream.h"
#include "core/stream/trace.h"

/* Nothing is torn down, since later destructors may call HIP. A host function that exits is itself part of the work,
 * and so is a signal's handler that has interrupted some. */
static void finish_work(void)
{
    rh_process_note_exit();
    if (rh_process_was_forked())
        return;
    for (int i = 0; i < rh_device_count(); i++) {
        if (!rh_backlog_is_caller())
            rh_device_wait(rh_device_at(i), true);
        rh_services_collect(rh_device_at(i), hipSuccess);
    }
    rh_jobs_end(NULL, NULL);
}

/* For what those destructors have started. */
__attribute__((destructor)) static void finish_late_work(void)
{
    if (rh_process_ending())
        finish_work();
}

/* Handlers run last to first, so this comes as late as it can: after those that unregister the program's modules. */
static void guard_exit(void)
{
    rh_process_commit();
    if (!rh_process_ending())
        atexit(finish_work);
}

static hipError_t settle(struct rh_device *device, hipError_t status)
{
    if (!status)
        rh_pools_shrink(device);
    return status == hipErrorNotReady ? status : rh_services_collect(device, status);
}

const struct rh_stream_hooks rh_stream_hooks = {
    .guard_exit = guard_exit,
    .settle = settle,
    .capture = rh_capture_command,
    .refuse_capture = rh_capture_refuse,
    .check_null_capture = rh_capture_check_null,
    .forget_capture = rh_capture_forget,
};

hipError_t rh_device_reset(struct rh_device *device)
{
    hipError_t err = rh_device_wait(device, true);
    if (err == hipErrorIllegalState) /* called from one of the device's own callbacks */
        return err;
    rh_retire_collect(true);
    rh_graphs_reset(device);
    rh_textures_reset(device);
    rh_arrays_reset(device);
    rh_pools_reset(device);
    rh_ipc_reset(device);
    rh_events_reset(device);
    rh_modules_reset(device);
    rh_services_reset(device);
    rh_memory_reset(device);
    rh_retire_collect(true);
    rh_streams_reset(device);
    rh_trace_reset(device);
    for (int i = 0; i < rh_device_count() && device->backend->set_peer_access; i++)
        if (device->settings.peers >> i & 1 && !rh_pools_are_open(rh_device_at(i), device))
            device->backend->set_peer_access(device->hardware, rh_device_at(i)->hardware, false);
    rh_settings_init(&device->settings);
    err = device->backend->reset(device->hardware);
    return err ? err : rh_modules_restore();
}
