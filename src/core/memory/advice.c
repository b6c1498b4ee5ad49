#include "core/memory/advice.h"

#include <stdlib.h>

#include "core/memory/memory.h"

enum { PAGE = 4096 };
#define PREFETCH 0

struct request {
    const void *address;
    size_t size;
    int advice; /* hipMemoryAdvise, or PREFETCH */
    int place;
    struct rh_allocation allocation;
    struct rh_advice *summary;
};

static size_t page_of(const struct rh_allocation *allocation, const void *address)
{
    return (uintptr_t)address / PAGE - (uintptr_t)allocation->range.start / PAGE;
}

/* Device memory and what was pinned as not coherent are coarse-grained; the rest starts as fine-grained. */
static struct rh_advice no_advice(const struct rh_allocation *allocation)
{
    bool coarse = allocation->kind == RH_MEMORY_DEVICE ? allocation->flags == hipDeviceMallocDefault
                  : allocation->origin == RH_ORIGIN_REGISTERED
                      ? allocation->flags & hipExtHostRegisterCoarseGrained
                      : allocation->kind == RH_MEMORY_PINNED && allocation->flags & hipHostMallocNonCoherent;
    return (struct rh_advice){0, hipInvalidDeviceId, hipInvalidDeviceId, false, coarse, !coarse};
}

static void apply(struct rh_advice *page, hipMemoryAdvise advice, int place)
{
    switch (advice) {
    case hipMemAdviseSetReadMostly:
    case hipMemAdviseUnsetReadMostly:
        page->read_mostly = advice == hipMemAdviseSetReadMostly;
        return;
    case hipMemAdviseSetPreferredLocation:
    case hipMemAdviseUnsetPreferredLocation:
        page->preferred = (int8_t)(advice == hipMemAdviseSetPreferredLocation ? place : hipInvalidDeviceId);
        return;
    case hipMemAdviseSetAccessedBy:
        page->accessors |= UINT64_C(1) << (place + 1);
        return;
    case hipMemAdviseUnsetAccessedBy:
        page->accessors &= ~(UINT64_C(1) << (place + 1));
        return;
    case hipMemAdviseSetCoarseGrain:
    case hipMemAdviseUnsetCoarseGrain:
        page->coarse_somewhere = advice == hipMemAdviseSetCoarseGrain;
        page->fine_somewhere = !page->coarse_somewhere;
        return;
    }
    page->prefetched = (int8_t)place;
}

static hipError_t record(struct rh_allocation *allocation, void *context)
{
    struct request *request = context;
    if (!request->size || allocation->kind == RH_MEMORY_DEVICE ||
        !rh_range_holds(&allocation->range, request->address, request->size))
        return hipErrorInvalidValue;
    struct rh_advice *pages = allocation->detail;
    if (!pages) {
        size_t count = page_of(allocation, allocation->range.start + allocation->range.size - 1) + 1;
        if (!(allocation->detail = pages = malloc(count * sizeof *pages)))
            return hipErrorOutOfMemory;
        for (size_t i = 0; i < count; i++)
            pages[i] = no_advice(allocation);
    }
    size_t last = page_of(allocation, (const char *)request->address + request->size - 1);
    for (size_t i = page_of(allocation, request->address); i <= last; i++)
        apply(&pages[i], (hipMemoryAdvise)request->advice, request->place);
    request->allocation = *allocation;
    return hipSuccess;
}

/* To a GPU's driver, a CPU device is the host. */
static struct rh_hardware *hardware_at(int place, const struct rh_device *asked)
{
    return place >= 0 && rh_device_at(place)->backend == asked->backend ? rh_device_at(place)->hardware : NULL;
}

hipError_t rh_advice_give(const void *address, size_t size, hipMemoryAdvise advice, int place)
{
    struct request request = {.address = address, .size = size, .advice = advice, .place = place};
    hipError_t err = rh_memory_update(address, record, &request);
    const struct rh_device *provider = request.allocation.provider;
    if (err || request.allocation.kind != RH_MEMORY_MANAGED || !provider->backend->advise ||
        advice >= hipMemAdviseSetCoarseGrain)
        return err;
    return provider->backend->advise(provider->hardware, address, size, advice, hardware_at(place, provider));
}

hipError_t rh_advice_prefetch(const void *address, size_t size, int place, struct rh_stream *stream)
{
    struct request request = {.address = address, .size = size, .advice = PREFETCH, .place = place};
    hipError_t err = rh_memory_update(address, record, &request);
    if (err || request.allocation.kind != RH_MEMORY_MANAGED)
        return err;
    struct rh_prefetch prefetch = {address, size, hardware_at(place, stream->device)};
    return rh_stream_submit(stream, &(struct rh_command){.kind = RH_COMMAND_PREFETCH, .prefetch = prefetch});
}

static void intersect(struct rh_advice *summary, const struct rh_advice *page)
{
    summary->accessors &= page->accessors;
    summary->read_mostly &= page->read_mostly;
    summary->coarse_somewhere |= page->coarse_somewhere;
    summary->fine_somewhere |= page->fine_somewhere;
    if (summary->preferred != page->preferred)
        summary->preferred = hipInvalidDeviceId;
    if (summary->prefetched != page->prefetched)
        summary->prefetched = hipInvalidDeviceId;
}

static hipError_t summarise(struct rh_allocation *allocation, void *context)
{
    const struct request *request = context;
    if (!request->size || !rh_range_holds(&allocation->range, request->address, request->size))
        return hipErrorInvalidValue;
    const struct rh_advice *pages = allocation->kind == RH_MEMORY_DEVICE ? NULL : allocation->detail;
    size_t first = page_of(allocation, request->address);
    size_t last = page_of(allocation, (const char *)request->address + request->size - 1);
    *request->summary = pages ? pages[first] : no_advice(allocation);
    for (size_t i = first; pages && i <= last; i++)
        intersect(request->summary, &pages[i]);
    return hipSuccess;
}

hipError_t rh_advice_summarise(const void *address, size_t size, struct rh_advice *summary)
{
    return rh_memory_update(address, summarise,
                            &(struct request){.address = address, .size = size, .summary = summary});
}
