/* The runtime's side of abi/library.h. */
#include "abi/library.h"

#include "api/api.h"
#include "core/base/fork.h"
#include "core/memory/pool.h"
#include "system/float_modes.h"
#include "system/workers.h"
#include "util/macros.h"

enum { KEPT_SCRATCH = 64 << 20 }; /* bytes that a device's pool holds on to between calls */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
RH_FORGET_AT_FORK(lock);

static hipError_t look_at(hipStream_t handle, struct rh_stream_facts *facts)
{
    struct rh_stream *stream;
    hipError_t err = rh_stream_get(handle, &stream);
    if (!err)
        *facts = (struct rh_stream_facts){stream->device->info.target.kind, stream->device->ordinal,
                                          stream->device->info.properties.multiProcessorCount, rh_is_capturing(stream)};
    return err;
}

static hipError_t submit(hipStream_t handle, const struct rh_routine *routine, bool awaited)
{
    struct rh_stream *stream;
    struct rh_command command = {.kind = RH_COMMAND_ROUTINE, .awaited = awaited, .routine = *routine};
    hipError_t err = rh_stream_get(handle, &stream);
    return err ? err : rh_stream_submit(stream, &command);
}

static hipError_t run_aside(int ordinal, const struct rh_routine *routine)
{
    struct rh_device *device;
    struct rh_stream *stream;
    struct rh_command command = {.kind = RH_COMMAND_ROUTINE, .awaited = true, .routine = *routine};
    hipError_t err = rh_device_get(ordinal, &device);
    return err || (err = rh_stream_private(device, &stream)) ? err : rh_stream_submit(stream, &command);
}

static hipError_t wait_for(int ordinal)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    return err ? err : rh_device_wait(device, true);
}

static hipError_t open_file(struct rh_kernel_file *file)
{
    if (file->module)
        return hipSuccess;
    pthread_mutex_lock(&lock);
    struct rh_module *module = file->module;
    hipError_t err = module ? hipSuccess : rh_module_load_portable(file->image, &module);
    file->module = module;
    pthread_mutex_unlock(&lock);
    return err;
}

static hipError_t launch(hipStream_t handle, const struct rh_kernel_call *call)
{
    struct rh_stream *stream;
    struct rh_launch_request request = {
        .name = call->name, .grid = call->grid, .block = call->block, .parameters = (void **)&call->argument};
    hipError_t err = rh_stream_get(handle, &stream);
    if (err || (err = open_file(call->file)) ||
        (err = rh_module_function(call->file->module, call->kernel, &request.function)))
        return err;
    return rh_launch_submit(&request, stream);
}

static hipError_t find_kernel(int ordinal, const char *kernel, struct rh_kernel_file *file)
{
    struct rh_module *module;
    hipError_t err = rh_modules_find_kernel(ordinal, kernel, &module);
    file->module = module;
    return err;
}

/* A reset destroys the pool, and its handle then names nothing. */
static hipError_t scratch_pool(struct rh_device *device, hipMemPool_t *result)
{
    static hipMemPool_t pools[RH_MAX_DEVICES];
    hipMemPool_t *handle = &pools[device->ordinal];
    hipMemPoolProps properties = {.allocType = hipMemAllocationTypePinned,
                                  .location = {hipMemLocationTypeDevice, device->ordinal}};
    struct rh_pool *pool;
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&lock);
    if (rh_pool_get(*handle, &pool) && !(err = rh_pool_create(device, &properties, handle)) &&
        !(err = rh_pool_get(*handle, &pool)))
        err = rh_pool_set_attribute(pool, hipMemPoolAttrReleaseThreshold, &(uint64_t){KEPT_SCRATCH});
    *result = *handle;
    pthread_mutex_unlock(&lock);
    return err;
}

static hipError_t borrow(hipStream_t handle, size_t size, void **address)
{
    struct rh_stream *stream;
    hipMemPool_t pool;
    hipError_t err = rh_stream_get(handle, &stream);
    if (err || (err = scratch_pool(stream->device, &pool)))
        return err;
    return hipMallocFromPoolAsync(address, size, pool, handle);
}

struct loop {
    void (*body)(void *context, size_t index);
    void *context;
};

static void run_body(void *context, size_t index)
{
    const struct loop *loop = context;
    rh_float_modes modes = rh_float_modes_reset();
    loop->body(loop->context, index);
    rh_float_modes_restore(&modes);
}

static void each(size_t count, void (*body)(void *context, size_t index), void *context)
{
    if (count == 1)
        body(context, 0);
    else
        rh_workers_each(count, run_body, &(struct loop){body, context});
}

RH_EXPORT const struct rh_library_interface *__rosehip_library_interface(void)
{
    static const struct rh_library_interface interface = {look_at,     submit, run_aside, wait_for,       launch,
                                                          find_kernel, borrow, each,      rh_worker_count};
    return &interface;
}
