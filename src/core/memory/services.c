#include "core/memory/services.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/memory/memory.h"
#include "core/memory/transfer.h"
#include "devlib/services.h"
#include "util/macros.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_services *_Atomic blocks[RH_MAX_DEVICES];
/* A program's leak checker does not look in device memory, where the only other pointer to each of these lies. */
static struct rh_console *volatile consoles[RH_MAX_DEVICES];
static atomic_bool asserted[RH_MAX_DEVICES];

static hipError_t replace_heap(struct rh_device *device, struct rh_services *services, size_t size)
{
    void *heap;
    if (size > PTRDIFF_MAX)
        return hipErrorOutOfMemory;
    size = rh_align_up(size + RH_HEAP_HEADER_SIZE, RH_HEAP_HEADER_SIZE);
    hipError_t err =
        rh_memory_allocate(device, RH_MEMORY_DEVICE, RH_ORIGIN_RUNTIME, size + RH_HEAP_MAP_SIZE(size), 0, &heap);
    if (err)
        return err;
    if ((err = rh_clear_now(device, heap, RH_HEAP_HEADER_SIZE))) {
        rh_memory_release(heap, RH_ORIGIN_RUNTIME);
        return err;
    }
    rh_memory_release(services->heap, RH_ORIGIN_RUNTIME);
    services->heap = heap;
    services->heap_size = size;
    return hipSuccess;
}

static void destroy(struct rh_services *services)
{
    void *heap = services->heap;
    rh_services_finish(services);
    rh_memory_release(heap, RH_ORIGIN_RUNTIME);
    rh_memory_release(services, RH_ORIGIN_RUNTIME);
}

static hipError_t create(struct rh_device *device)
{
    bool uses_ring = !device->info.host_addressable;
    size_t size = uses_ring ? sizeof(struct rh_services) : offsetof(struct rh_services, ring);
    void *services;
    hipError_t err = rh_memory_allocate(device, uses_ring || rh_check_kinds ? RH_MEMORY_PINNED : RH_MEMORY_DEVICE,
                                        RH_ORIGIN_RUNTIME, size, 0, &services);
    if (err)
        return err;
    memset(services, 0, size);
    /* Most of these kernels only print, so a device that is nearly full gives them what heap it can. */
    size_t heap_size = device->settings.heap_size;
    while ((err = replace_heap(device, services, heap_size)) == hipErrorOutOfMemory && heap_size)
        heap_size /= 4;
    if (!err && !rh_services_init(services, uses_ring))
        err = hipErrorOutOfMemory;
    consoles[device->ordinal] = ((struct rh_services *)services)->console;
    if (err)
        destroy(services);
    else
        blocks[device->ordinal] = services;
    return err;
}

hipError_t rh_services_get(struct rh_device *device, void **services)
{
    if ((*services = blocks[device->ordinal]))
        return hipSuccess;
    pthread_mutex_lock(&lock);
    hipError_t err = blocks[device->ordinal] ? hipSuccess : create(device);
    *services = blocks[device->ordinal];
    pthread_mutex_unlock(&lock);
    return err;
}

hipError_t rh_services_collect(struct rh_device *device, hipError_t status)
{
    struct rh_services *services = blocks[device->ordinal];
    if (services && rh_services_drain(services))
        asserted[device->ordinal] = true;
    return status == hipErrorLaunchFailure && asserted[device->ordinal] ? hipErrorAssert : status;
}

static hipError_t check_heap_unused(struct rh_device *device, const struct rh_services *services)
{
    char *header = malloc(RH_HEAP_HEADER_SIZE);
    hipError_t err =
        header ? rh_transfer_now(device, header, services->heap, RH_HEAP_HEADER_SIZE) : hipErrorOutOfMemory;
    for (size_t i = 0; !err && i < RH_HEAP_HEADER_SIZE; i++)
        err = header[i] ? hipErrorInvalidValue : hipSuccess;
    free(header);
    return err;
}

hipError_t rh_services_size_heap(struct rh_device *device, size_t size)
{
    hipError_t err = rh_device_wait(device, true);
    if (err)
        return err;
    pthread_mutex_lock(&lock);
    struct rh_services *services = blocks[device->ordinal];
    if (services && size > services->heap_size - RH_HEAP_HEADER_SIZE && !(err = check_heap_unused(device, services)))
        err = replace_heap(device, services, size);
    if (!err)
        device->settings.heap_size = size;
    pthread_mutex_unlock(&lock);
    return err;
}

void rh_services_reset(struct rh_device *device)
{
    pthread_mutex_lock(&lock);
    struct rh_services *services = atomic_exchange(&blocks[device->ordinal], NULL);
    if (services)
        destroy(services);
    asserted[device->ordinal] = false;
    pthread_mutex_unlock(&lock);
}
