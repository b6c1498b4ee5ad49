#include "core/memory/mapping.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/base/fork.h"
#include "core/base/handle.h"
#include "core/memory/memory.h"

struct reservation {
    struct rh_range range;
    struct rh_device *device;
    size_t mapping_count;
};

struct physical {
    hipMemGenericAllocationHandle_t handle;
    struct rh_device *device;
    struct rh_pages *pages;
    size_t size; /* 0 if it is not known */
    hipMemAllocationProp properties;
    size_t holds, mapping_count;
};

/* The detail of an allocation of RH_ORIGIN_MAPPED. */
struct mapping {
    struct reservation *reservation;
    struct physical *physical;
    uint8_t access[RH_MAX_DEVICES];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_range_set reservations;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(reservations);

static const struct rh_virtual_memory *operations(const struct rh_device *device)
{
    return device->backend->virtual_memory;
}

static bool is_paged(const struct rh_device *device, const void *address, size_t size)
{
    return size && size % device->info.page_size == 0 && (uintptr_t)address % device->info.page_size == 0;
}

hipError_t rh_addresses_reserve(struct rh_device *device, size_t size, size_t alignment, void *hint, void **address)
{
    if (!operations(device))
        return hipErrorNotSupported;
    if ((uintptr_t)hint % device->info.page_size || alignment & (alignment - 1))
        return hipErrorInvalidValue;
    if (!is_paged(device, NULL, size))
        return hipErrorOutOfMemory; /* as on AMD's platform */
    struct reservation *reservation = malloc(sizeof *reservation);
    if (!reservation)
        return hipErrorOutOfMemory;
    hipError_t err = operations(device)->reserve(device->hardware, size, alignment, hint, address);
    if (!err) {
        *reservation = (struct reservation){{*address, size}, device, 0};
        pthread_mutex_lock(&lock);
        if ((err = rh_range_insert(&reservations, &reservation->range)))
            operations(device)->unreserve(device->hardware, *address, size);
        pthread_mutex_unlock(&lock);
    }
    if (err)
        free(reservation);
    return err;
}

hipError_t rh_addresses_free(void *address, size_t size)
{
    pthread_mutex_lock(&lock);
    struct reservation *reservation = rh_range_find(&reservations, address, 1);
    bool valid = reservation && reservation->range.start == address && reservation->range.size == size &&
                 !reservation->mapping_count;
    if (valid) {
        rh_range_remove(&reservations, &reservation->range);
        operations(reservation->device)->unreserve(reservation->device->hardware, address, size);
        free(reservation);
    }
    pthread_mutex_unlock(&lock);
    return valid ? hipSuccess : hipErrorInvalidValue;
}

static bool is_shareable(const struct physical *physical)
{
    return physical->properties.requestedHandleType == hipMemHandleTypePosixFileDescriptor;
}

static hipError_t adopt(const struct physical *description, hipMemGenericAllocationHandle_t *handle)
{
    struct physical *physical = malloc(sizeof *physical);
    if (physical) {
        *physical = *description;
        physical->holds = 1;
        if ((*handle = physical->handle = rh_handle_create(RH_HANDLE_PAGES, physical)))
            return hipSuccess;
    }
    operations(description->device)->destroy(description->device->hardware, description->pages);
    free(physical);
    return hipErrorOutOfMemory;
}

static void destroy_if_unused(struct physical *physical)
{
    if (physical->holds || physical->mapping_count)
        return;
    rh_handle_take(RH_HANDLE_PAGES, physical->handle);
    operations(physical->device)->destroy(physical->device->hardware, physical->pages);
    free(physical);
}

hipError_t rh_physical_create(struct rh_device *device, size_t size, const hipMemAllocationProp *properties,
                              hipMemGenericAllocationHandle_t *handle)
{
    if (!operations(device))
        return hipErrorNotSupported;
    if (!is_paged(device, NULL, size))
        return hipErrorInvalidValue;
    struct physical physical = {.device = device, .size = size, .properties = *properties};
    hipError_t err = operations(device)->create(device->hardware, size, is_shareable(&physical), &physical.pages);
    return err ? err : adopt(&physical, handle);
}

hipError_t rh_physical_import(struct rh_device *device, int descriptor, hipMemGenericAllocationHandle_t *handle)
{
    if (!operations(device))
        return hipErrorNotSupported;
    struct physical physical = {.device = device,
                                .properties = {.type = hipMemAllocationTypePinned,
                                               .requestedHandleType = hipMemHandleTypePosixFileDescriptor,
                                               .location = {hipMemLocationTypeDevice, device->ordinal}}};
    hipError_t err = operations(device)->import_pages(device->hardware, descriptor, &physical.pages, &physical.size);
    return err ? err : adopt(&physical, handle);
}

hipError_t rh_physical_export(hipMemGenericAllocationHandle_t handle, int *descriptor)
{
    const struct physical *physical = rh_handle_get(RH_HANDLE_PAGES, handle);
    if (!physical || !is_shareable(physical))
        return hipErrorInvalidValue;
    return operations(physical->device)->export_pages(physical->device->hardware, physical->pages, descriptor);
}

hipError_t rh_physical_describe(hipMemGenericAllocationHandle_t handle, hipMemAllocationProp *properties)
{
    const struct physical *physical = rh_handle_get(RH_HANDLE_PAGES, handle);
    if (physical)
        *properties = physical->properties;
    return physical ? hipSuccess : hipErrorInvalidValue;
}

static struct mapping *mapping_at(const void *address, struct rh_allocation *allocation)
{
    return rh_memory_find(address, allocation) && allocation->origin == RH_ORIGIN_MAPPED ? allocation->detail : NULL;
}

hipError_t rh_physical_retain(const void *address, hipMemGenericAllocationHandle_t *handle)
{
    struct rh_allocation allocation;
    pthread_mutex_lock(&lock);
    const struct mapping *mapping = mapping_at(address, &allocation);
    if (mapping) {
        mapping->physical->holds++;
        *handle = mapping->physical->handle;
    }
    pthread_mutex_unlock(&lock);
    return mapping ? hipSuccess : hipErrorInvalidValue;
}

hipError_t rh_physical_release(hipMemGenericAllocationHandle_t handle)
{
    pthread_mutex_lock(&lock);
    struct physical *physical = rh_handle_get(RH_HANDLE_PAGES, handle);
    bool held = physical && physical->holds;
    if (held) {
        physical->holds--;
        destroy_if_unused(physical);
    }
    pthread_mutex_unlock(&lock);
    return held ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t map(struct mapping *mapping, void *address, size_t size)
{
    struct reservation *reservation = mapping->reservation;
    struct physical *physical = mapping->physical;
    if (!reservation || !physical || reservation->device->backend != physical->device->backend ||
        !rh_range_holds(&reservation->range, address, size) || !is_paged(physical->device, address, size) ||
        (physical->size && size > physical->size))
        return hipErrorInvalidValue;
    struct rh_allocation allocation = {.range = {address, size},
                                       .kind = RH_MEMORY_DEVICE,
                                       .origin = RH_ORIGIN_MAPPED,
                                       .device = physical->device,
                                       .detail = mapping};
    hipError_t err = rh_memory_track(&allocation);
    if (err)
        return err == hipErrorAlreadyMapped ? hipErrorInvalidValue : err;
    if ((err = operations(physical->device)->map(physical->device->hardware, address, size, physical->pages))) {
        rh_memory_untrack(address, RH_ORIGIN_MAPPED, &allocation);
        return err;
    }
    reservation->mapping_count++;
    physical->mapping_count++;
    return hipSuccess;
}

hipError_t rh_mapping_create(void *address, size_t size, hipMemGenericAllocationHandle_t handle)
{
    struct mapping *mapping = calloc(1, sizeof *mapping);
    if (!mapping)
        return hipErrorOutOfMemory;
    pthread_mutex_lock(&lock);
    mapping->reservation = rh_range_find(&reservations, address, 1);
    mapping->physical = rh_handle_get(RH_HANDLE_PAGES, handle);
    hipError_t err = map(mapping, address, size);
    pthread_mutex_unlock(&lock);
    if (err)
        free(mapping);
    return err;
}

/* Calls `visit` on each mapping, once it is sure that they tile the range. */
static hipError_t each_mapping(char *address, size_t size,
                               hipError_t (*visit)(const struct rh_allocation *allocation, void *context),
                               void *context)
{
    struct rh_allocation piece;
    hipError_t err = size ? hipSuccess : hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    for (size_t done = 0; !err && done < size; done += err ? 0 : piece.range.size)
        if (!mapping_at(address + done, &piece) || piece.range.start != address + done ||
            piece.range.size > size - done)
            err = hipErrorInvalidValue;
    for (size_t done = 0; !err && done < size && mapping_at(address + done, &piece); done += piece.range.size)
        err = visit(&piece, context);
    pthread_mutex_unlock(&lock);
    return err;
}

static hipError_t unmap(const struct rh_allocation *allocation, void *context)
{
    (void)context;
    struct mapping *mapping = allocation->detail;
    const struct rh_device *device = allocation->device;
    hipError_t err = operations(device)->unmap(device->hardware, allocation->range.start, allocation->range.size);
    if (err)
        return err;
    rh_memory_untrack(allocation->range.start, RH_ORIGIN_MAPPED, &(struct rh_allocation){0});
    mapping->reservation->mapping_count--;
    mapping->physical->mapping_count--;
    destroy_if_unused(mapping->physical);
    free(mapping);
    return hipSuccess;
}

hipError_t rh_mapping_destroy(void *address, size_t size)
{
    return each_mapping(address, size, unmap, NULL);
}

struct grant {
    struct rh_device *accessor;
    hipMemAccessFlags access;
};

static hipError_t note_access(struct rh_allocation *allocation, void *access)
{
    allocation->access = *(hipMemAccessFlags *)access;
    return hipSuccess;
}

static hipError_t protect(const struct rh_allocation *allocation, void *context)
{
    const struct grant *grant = context;
    const struct rh_device *accessor = grant->accessor;
    struct mapping *mapping = allocation->detail;
    if (!rh_device_reaches(accessor, allocation->device))
        return hipErrorInvalidDevice;
    hipMemAccessFlags widest = grant->access;
    for (int i = 0; i < RH_MAX_DEVICES; i++)
        widest |= i == accessor->ordinal ? 0 : mapping->access[i];
    /* Devices that use the host's page tables cannot differ. */
    hipError_t err = operations(accessor)->protect(accessor->hardware, allocation->range.start, allocation->range.size,
                                                   accessor->info.host_addressable ? widest : grant->access);
    if (err)
        return err;
    mapping->access[accessor->ordinal] = (uint8_t)grant->access;
    return rh_memory_update(allocation->range.start, note_access, &widest);
}

hipError_t rh_mapping_set_access(void *address, size_t size, struct rh_device *accessor, hipMemAccessFlags access)
{
    return each_mapping(address, size, protect, &(struct grant){accessor, access});
}

hipError_t rh_mapping_get_access(const void *address, const struct rh_device *accessor, hipMemAccessFlags *access)
{
    struct rh_allocation allocation;
    pthread_mutex_lock(&lock);
    const struct mapping *mapping = mapping_at(address, &allocation);
    if (mapping)
        *access = mapping->access[accessor->ordinal];
    pthread_mutex_unlock(&lock);
    return mapping ? hipSuccess : hipErrorInvalidValue;
}
