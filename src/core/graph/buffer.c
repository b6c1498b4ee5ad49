#include "core/graph/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/checker.h"
#include "core/base/lifetime.h"
#include "core/memory/memory.h"
#include "core/stream/retire.h"
#include "core/stream/stream.h"
#include "util/macros.h"

/* How many of a new node's ancestors are searched for freed memory. It keeps the making of a graph linear. */
enum { SEARCH_LIMIT = 256 };

static struct {
    struct rh_graph_block *first;
    size_t mapped, peak;
} heaps[RH_MAX_DEVICES];

static const struct rh_virtual_memory *virtual_memory(const struct rh_graph_block *block)
{
    return block->device->backend->virtual_memory;
}

static void unmap(struct rh_graph_block *block)
{
    if (!block->mapping)
        return;
    virtual_memory(block)->unmap(block->device->hardware, block->address, block->size);
    heaps[block->device->ordinal].mapped -= block->size;
    block->mapping = 0;
}

static hipError_t open_to_readers(const struct rh_graph_block *block)
{
    hipError_t err = hipSuccess;
    for (int i = 0; i < rh_device_count() && !err; i++)
        if (block->readers >> i & 1)
            err = virtual_memory(block)->protect(rh_device_at(i)->hardware, block->address, block->size,
                                                 hipMemAccessFlagsProtReadWrite);
    return err;
}

hipError_t rh_graph_block_map(struct rh_graph_block *block)
{
    static uint64_t mappings;
    if (block->mapping)
        return hipSuccess;
    struct rh_hardware *hardware = block->device->hardware;
    struct rh_pages *pages;
    hipError_t err = virtual_memory(block)->create(hardware, block->size, false, &pages);
    if (err)
        return err;
    err = virtual_memory(block)->map(hardware, block->address, block->size, pages);
    virtual_memory(block)->destroy(hardware, pages); /* the mapping keeps them */
    if (err)
        return err;
    int ordinal = block->device->ordinal;
    block->mapping = ++mappings;
    heaps[ordinal].mapped += block->size;
    heaps[ordinal].peak = RH_MAX(heaps[ordinal].peak, heaps[ordinal].mapped);
    if ((err = open_to_readers(block)))
        unmap(block);
    return err;
}

static void give_back(const void *context)
{
    const struct rh_graph_block *block = context;
    if (block->mapping)
        virtual_memory(block)->unmap(block->device->hardware, block->address, block->size);
    virtual_memory(block)->unreserve(block->device->hardware, block->address, block->size);
}

static void give_up_address(struct rh_graph_block *block)
{
    struct rh_allocation allocation;
    if (!block->address)
        return;
    rh_memory_untrack(block->address, RH_ORIGIN_GRAPH, &allocation);
    if (block->mapping) {
        heaps[block->device->ordinal].mapped -= block->size;
        rh_retire(give_back, block, sizeof *block);
    } else {
        give_back(block);
    }
    block->address = NULL;
    block->mapping = 0;
}

void rh_graph_block_release(struct rh_graph_block *block)
{
    if (--block->references || rh_process_ending())
        return;
    if (block->mapping && rh_check_kinds) /* which would take queued work for a use after the free */
        rh_devices_wait(RH_ALL_DEVICES);
    give_up_address(block);
    *(block->previous ? &block->previous->next : &heaps[block->device->ordinal].first) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    free(block);
}

void rh_graph_block_set_live(struct rh_graph_block *block, bool live)
{
    if (block->live == live)
        return;
    block->live = live;
    if (live)
        block->references++;
    else
        rh_graph_block_release(block);
}

static hipError_t create_block(struct rh_device *device, size_t size, uint32_t readers, struct rh_graph_block **result)
{
    struct rh_graph_block *block = malloc(sizeof *block);
    if (!block)
        return hipErrorOutOfMemory;
    *block = (struct rh_graph_block){.references = 1,
                                     .device = device,
                                     .size = rh_align_up(size, device->info.page_size),
                                     .readers = readers,
                                     .next = heaps[device->ordinal].first};
    if (block->next)
        block->next->previous = block;
    heaps[device->ordinal].first = block;

    rh_process_commit();
    void *address;
    hipError_t err =
        virtual_memory(block)->reserve(device->hardware, block->size, device->info.page_size, NULL, &address);
    if (!err) {
        block->address = address;
        err = rh_memory_track(&(struct rh_allocation){
            .range = {.start = address, .size = size},
            .kind = RH_MEMORY_DEVICE,
            .origin = RH_ORIGIN_GRAPH,
            .device = device,
            .access = hipMemAccessFlagsProtReadWrite,
            .detail = block,
        });
    }
    if (err)
        rh_graph_block_release(block);
    else
        *result = block;
    return err;
}

static bool can_reuse(const struct rh_work *freeing, const struct rh_device *device, size_t size, uint32_t readers)
{
    const struct rh_graph_block *block = freeing->block;
    struct rh_allocation allocation;
    return block && block->freer == freeing && block->device == device && block->readers == readers &&
           rh_memory_find(block->address, &allocation) && allocation.range.size >= size &&
           allocation.range.size / 2 <= size;
}

/* Searches breadth first for a block that one ancestor allocates and a later one frees. */
static struct rh_graph_block *find_freed(const hipGraphNode_t *before, size_t count, const struct rh_device *device,
                                         size_t size, uint32_t readers)
{
    struct rh_node *queue[SEARCH_LIMIT];
    size_t length = 0;
    uint64_t mark = rh_graph_new_mark();
    for (; length < RH_MIN(count, RH_COUNT(queue)); length++)
        queue[length] = rh_node_get(before[length]);
    for (size_t i = 0; i < length; i++) {
        const struct rh_node *node = queue[i];
        if (can_reuse(node->work, device, size, readers) && node->work->block->graph == node->graph->handle)
            return node->work->block;
        for (size_t j = 0; j < node->before.count && length < RH_COUNT(queue); j++)
            if (node->before.items[j]->mark != mark)
                (queue[length++] = node->before.items[j])->mark = mark;
    }
    return NULL;
}

static bool find_device(hipMemLocation location, struct rh_device **device)
{
    return location.type == hipMemLocationTypeDevice && !rh_device_get(location.id, device);
}

static hipError_t check_allocation(const hipMemAllocNodeParams *params, struct rh_device **device, uint32_t *readers)
{
    if (params->poolProps.allocType != hipMemAllocationTypePinned || !find_device(params->poolProps.location, device) ||
        !params->bytesize || (params->accessDescCount && !params->accessDescs) ||
        params->accessDescCount > RH_MAX_DEVICES)
        return hipErrorInvalidValue;
    if (params->bytesize > (*device)->info.properties.totalGlobalMem)
        return hipErrorOutOfMemory;
    *readers = 1u << (*device)->ordinal;
    for (size_t i = 0; i < params->accessDescCount; i++) {
        struct rh_device *reader;
        if (!find_device(params->accessDescs[i].location, &reader) || reader->backend != (*device)->backend)
            return hipErrorInvalidValue;
        if (params->accessDescs[i].flags != hipMemAccessFlagsProtNone)
            *readers |= 1u << reader->ordinal;
    }
    return (*device)->backend->virtual_memory ? hipSuccess : hipErrorNotSupported;
}

hipError_t rh_work_of_allocation(hipMemAllocNodeParams *params, const struct rh_graph *graph,
                                 const hipGraphNode_t *before, size_t count, struct rh_work **result)
{
    struct rh_device *device;
    uint32_t readers;
    hipError_t err =
        rh_graph_has_nodes(graph, before, count) ? check_allocation(params, &device, &readers) : hipErrorInvalidValue;
    if (err)
        return err;
    size_t descriptions = params->accessDescCount * sizeof *params->accessDescs;
    struct rh_work *work = rh_work_create(hipGraphNodeTypeMemAlloc, device, 0, descriptions);
    if (!work)
        return hipErrorOutOfMemory;
    if ((work->block = find_freed(before, count, device, params->bytesize, readers))) {
        work->block->references++;
    } else if ((err = create_block(device, params->bytesize, readers, &work->block))) {
        rh_work_release(work);
        return err;
    }
    work->block->graph = graph->handle;
    work->block->freer = NULL;
    params->dptr = work->block->address;
    memcpy(&work->params.alloc, params, sizeof *params);
    if (descriptions)
        work->params.alloc.accessDescs = memcpy(work->storage, params->accessDescs, descriptions);
    *result = work;
    return hipSuccess;
}

static struct rh_graph_block *block_at(const void *address)
{
    struct rh_allocation allocation;
    bool found = rh_memory_find(address, &allocation) && allocation.origin == RH_ORIGIN_GRAPH &&
                 allocation.range.start == address;
    return found ? allocation.detail : NULL;
}

hipError_t rh_work_of_free(void *address, struct rh_work **work)
{
    struct rh_graph_block *block = block_at(address);
    if (!block || block->freer)
        return hipErrorInvalidValue;
    if (!(*work = rh_work_create(hipGraphNodeTypeMemFree, block->device, 0, 0)))
        return hipErrorOutOfMemory;
    (*work)->params.free.dptr = address;
    (*work)->block = block;
    block->references++;
    block->freer = *work;
    return hipSuccess;
}

hipError_t rh_graph_memory_free(void *address)
{
    RH_GRAPH_LOCK();
    struct rh_graph_block *block = block_at(address);
    if (!block || !block->live)
        return hipErrorInvalidValue;
    rh_graph_block_set_live(block, false);
    return hipSuccess;
}

/* Nothing says which blocks queued work uses, so a block stays while a device that can reach it has any. */
hipError_t rh_graph_memory_trim(struct rh_device *device)
{
    RH_GRAPH_LOCK();
    uint32_t busy = 0;
    for (int i = 0; i < rh_device_count(); i++)
        busy |= (uint32_t)(rh_device_wait(rh_device_at(i), false) == hipErrorNotReady) << i;
    for (struct rh_graph_block *block = heaps[device->ordinal].first; block; block = block->next)
        if (!block->live && !(busy & (block->readers | rh_device_bit(device))))
            unmap(block);
    return hipSuccess;
}

void rh_graph_memory_usage(const struct rh_device *device, size_t *current, size_t *peak)
{
    RH_GRAPH_LOCK();
    *current = heaps[device->ordinal].mapped;
    *peak = heaps[device->ordinal].peak;
}

void rh_graph_memory_forget_peak(const struct rh_device *device)
{
    RH_GRAPH_LOCK();
    heaps[device->ordinal].peak = 0;
}

void rh_graph_memory_reset(const struct rh_device *device)
{
    RH_GRAPH_LOCK();
    for (struct rh_graph_block *block = heaps[device->ordinal].first, *next; block; block = next) {
        next = block->next;
        give_up_address(block);
        rh_graph_block_set_live(block, false);
    }
    heaps[device->ordinal].peak = 0;
}
