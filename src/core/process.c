#include "core/process.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/base/backlog.h"
#include "core/base/fork.h"
#include "core/graph/exec.h"
#include "core/jit/code.h"
#include "core/memory/ipc.h"
#include "core/memory/memory.h"
#include "core/memory/pool.h"
#include "core/memory/services.h"
#include "core/module/module.h"
#include "core/stream/event.h"
#include "core/stream/retire.h"
#include "core/stream/stream.h"
#include "core/stream/trace.h"
#include "core/texture/array.h"
#include "core/texture/texture.h"
#include "util/log.h"

static atomic_bool forked, exiting;

static void note_fork(void)
{
    forked = true;
    rh_fork_forget();
}

/* Nothing is torn down, since later destructors may call HIP. A host function that exits is itself part of the work,
 * and so is a signal's handler that has interrupted some. */
static void finish_work(void)
{
    exiting = true;
    if (forked)
        return;
    for (int i = 0; i < rh_device_count(); i++) {
        if (!rh_backlog_is_caller())
            rh_device_wait(rh_device_at(i), true);
        rh_services_collect(rh_device_at(i), hipSuccess);
    }
    rh_job_wait_for_any();
}

/* For what those destructors have started. */
__attribute__((destructor)) static void finish_late_work(void)
{
    if (exiting)
        finish_work();
}

void rh_process_commit(void)
{
    static atomic_bool done;
    if (!atomic_exchange(&done, true))
        pthread_atfork(NULL, NULL, note_fork);
}

/* As late as this, so that the handler runs before those that unregister the program's modules. */
void rh_process_start_work(void)
{
    static atomic_bool done;
    rh_process_commit();
    if (!atomic_exchange(&done, true))
        atexit(finish_work);
}

void rh_process_precede_driver(void)
{
    if (!exiting)
        atexit(finish_work);
}

hipError_t rh_process_check(void)
{
    static atomic_bool told;
    if (!forked)
        return hipSuccess;
    if (!atomic_exchange(&told, true))
        rh_log_error("this process was forked after its parent began to use HIP: fork first, or exec");
    return hipErrorNotInitialized;
}

bool rh_process_ending(void)
{
    return forked || exiting;
}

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
