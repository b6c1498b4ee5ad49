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
    struct rh_graph_buffer *first;
    size_t mapped, peak;
} heaps[RH_MAX_DEVICES];

static const struct rh_virtual_memory *virtual_memory(const struct rh_graph_buffer *buffer)
{
    return buffer->device->backend->virtual_memory;
}

/* The checker's memory lies between gaps, and is always mapped. */
static hipError_t reserve(const struct rh_graph_buffer *buffer, size_t size, void **address)
{
    if (rh_check_kinds)
        return (*address = rh_check_take(size, false)) ? hipSuccess : hipErrorOutOfMemory;
    const struct rh_device *device = buffer->device;
    return virtual_memory(buffer)->reserve(device->hardware, buffer->size, device->info.page_size, NULL, address);
}

static void unmap(struct rh_graph_buffer *buffer)
{
    if (!buffer->mapping)
        return;
    if (!rh_check_kinds)
        virtual_memory(buffer)->unmap(buffer->device->hardware, buffer->address, buffer->size);
    heaps[buffer->device->ordinal].mapped -= buffer->size;
    buffer->mapping = 0;
}

static hipError_t open_to_readers(const struct rh_graph_buffer *buffer)
{
    hipError_t err = hipSuccess;
    for (int i = 0; i < rh_device_count() && !err; i++)
        if (buffer->readers >> i & 1)
            err = virtual_memory(buffer)->protect(rh_device_at(i)->hardware, buffer->address, buffer->size,
                                                  hipMemAccessFlagsProtReadWrite);
    return err;
}

hipError_t rh_graph_buffer_map(struct rh_graph_buffer *buffer)
{
    static uint64_t mappings;
    if (buffer->mapping)
        return hipSuccess;
    struct rh_hardware *hardware = buffer->device->hardware;
    struct rh_pages *pages;
    hipError_t err = virtual_memory(buffer)->create(hardware, buffer->size, false, &pages);
    if (err)
        return err;
    if (!rh_check_kinds)
        err = virtual_memory(buffer)->map(hardware, buffer->address, buffer->size, pages);
    virtual_memory(buffer)->destroy(hardware, pages); /* the mapping keeps them */
    if (err)
        return err;
    int ordinal = buffer->device->ordinal;
    buffer->mapping = ++mappings;
    heaps[ordinal].mapped += buffer->size;
    heaps[ordinal].peak = RH_MAX(heaps[ordinal].peak, heaps[ordinal].mapped);
    if (!rh_check_kinds && (err = open_to_readers(buffer)))
        unmap(buffer);
    return err;
}

static void give_back(const void *context)
{
    const struct rh_graph_buffer *buffer = context;
    if (rh_check_kinds) {
        rh_check_give_back(buffer->address);
        return;
    }
    if (buffer->mapping)
        virtual_memory(buffer)->unmap(buffer->device->hardware, buffer->address, buffer->size);
    virtual_memory(buffer)->unreserve(buffer->device->hardware, buffer->address, buffer->size);
}

static void give_up_address(struct rh_graph_buffer *buffer)
{
    struct rh_allocation allocation;
    if (!buffer->address)
        return;
    rh_memory_untrack(buffer->address, RH_ORIGIN_GRAPH, &allocation);
    if (buffer->mapping) {
        heaps[buffer->device->ordinal].mapped -= buffer->size;
        rh_retire(give_back, buffer, sizeof *buffer);
    } else {
        give_back(buffer);
    }
    buffer->address = NULL;
    buffer->mapping = 0;
}

void rh_graph_buffer_release(struct rh_graph_buffer *buffer)
{
    if (--buffer->references || rh_process_ending())
        return;
    if (buffer->mapping && rh_check_kinds) /* which would take queued work for a use after the free */
        rh_devices_wait(RH_ALL_DEVICES);
    give_up_address(buffer);
    *(buffer->previous ? &buffer->previous->next : &heaps[buffer->device->ordinal].first) = buffer->next;
    if (buffer->next)
        buffer->next->previous = buffer->previous;
    free(buffer);
}

void rh_graph_buffer_set_live(struct rh_graph_buffer *buffer, bool live)
{
    if (buffer->live == live)
        return;
    buffer->live = live;
    if (live)
        buffer->references++;
    else
        rh_graph_buffer_release(buffer);
}

static hipError_t create_block(struct rh_device *device, size_t size, uint32_t readers, struct rh_graph_buffer **result)
{
    struct rh_graph_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return hipErrorOutOfMemory;
    *buffer = (struct rh_graph_buffer){.references = 1,
                                       .device = device,
                                       .size = rh_align_up(size, device->info.page_size),
                                       .readers = readers,
                                       .next = heaps[device->ordinal].first};
    if (buffer->next)
        buffer->next->previous = buffer;
    heaps[device->ordinal].first = buffer;

    rh_process_commit();
    void *address;
    hipError_t err = reserve(buffer, size, &address);
    if (!err) {
        buffer->address = address;
        err = rh_memory_track(&(struct rh_allocation){
            .range = {.start = address, .size = size},
            .kind = RH_MEMORY_DEVICE,
            .origin = RH_ORIGIN_GRAPH,
            .device = device,
            .access = hipMemAccessFlagsProtReadWrite,
            .detail = buffer,
        });
    }
    if (err)
        rh_graph_buffer_release(buffer);
    else
        *result = buffer;
    return err;
}

static bool can_reuse(const struct rh_work *freeing, const struct rh_device *device, size_t size, uint32_t readers)
{
    const struct rh_graph_buffer *buffer = freeing->buffer;
    struct rh_allocation allocation;
    return buffer && buffer->freer == freeing && buffer->device == device && buffer->readers == readers &&
           rh_memory_find(buffer->address, &allocation) && allocation.range.size >= size &&
           allocation.range.size / 2 <= size;
}

/* Searches breadth first for a buffer that one ancestor allocates and a later one frees. */
static struct rh_graph_buffer *find_freed(const hipGraphNode_t *before, size_t count, const struct rh_device *device,
                                          size_t size, uint32_t readers)
{
    struct rh_node *queue[SEARCH_LIMIT];
    size_t length = 0;
    uint64_t mark = rh_graph_new_mark();
    for (; length < RH_MIN(count, RH_COUNT(queue)); length++)
        queue[length] = rh_node_get(before[length]);
    for (size_t i = 0; i < length; i++) {
        const struct rh_node *node = queue[i];
        if (can_reuse(node->work, device, size, readers) && node->work->buffer->graph == node->graph->handle)
            return node->work->buffer;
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

/* Only the checker has anything to do when a memory node runs. */
static struct rh_work *create_work(hipGraphNodeType type, struct rh_device *device, size_t storage_size)
{
    return rh_work_create(type, device, rh_check_kinds != 0, storage_size);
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
    struct rh_work *work = create_work(hipGraphNodeTypeMemAlloc, device, descriptions);
    if (!work)
        return hipErrorOutOfMemory;
    /* Using a buffer again would hide a use after its free from the checker. */
    if (!rh_check_kinds && (work->buffer = find_freed(before, count, device, params->bytesize, readers))) {
        work->buffer->references++;
    } else if ((err = create_block(device, params->bytesize, readers, &work->buffer))) {
        rh_work_release(work);
        return err;
    }
    if (rh_check_kinds)
        work->commands[0] = (struct rh_command){.kind = RH_COMMAND_GRANT, .granted = work->buffer->address};
    work->buffer->graph = graph->handle;
    work->buffer->freer = NULL;
    params->dptr = work->buffer->address;
    memcpy(&work->params.alloc, params, sizeof *params);
    if (descriptions)
        work->params.alloc.accessDescs = memcpy(work->storage, params->accessDescs, descriptions);
    *result = work;
    return hipSuccess;
}

static struct rh_graph_buffer *block_at(const void *address)
{
    struct rh_allocation allocation;
    bool found = rh_memory_find(address, &allocation) && allocation.origin == RH_ORIGIN_GRAPH &&
                 allocation.range.start == address;
    return found ? allocation.detail : NULL;
}

hipError_t rh_work_of_free(void *address, struct rh_work **work)
{
    struct rh_graph_buffer *buffer = block_at(address);
    if (!buffer || buffer->freer)
        return hipErrorInvalidValue;
    if (!(*work = create_work(hipGraphNodeTypeMemFree, buffer->device, 0)))
        return hipErrorOutOfMemory;
    if (rh_check_kinds) {
        (*work)->commands[0] = (struct rh_command){.kind = RH_COMMAND_RETIRE, .retired = address};
        rh_check_note_free(address, false);
    }
    (*work)->params.free.dptr = address;
    (*work)->buffer = buffer;
    buffer->references++;
    buffer->freer = *work;
    return hipSuccess;
}

hipError_t rh_graph_memory_free(void *address, struct rh_stream *stream)
{
    RH_GRAPH_LOCK();
    struct rh_graph_buffer *buffer = block_at(address);
    if (!buffer || !buffer->live)
        return hipErrorInvalidValue;
    if (rh_check_kinds)
        rh_check_note_free(address, !stream);
    struct rh_command retirement = {.kind = RH_COMMAND_RETIRE, .retired = address};
    hipError_t err = stream && rh_check_kinds ? rh_stream_submit(stream, &retirement) : hipSuccess;
    if (!err)
        rh_graph_buffer_set_live(buffer, false);
    return err;
}

/* Nothing says which buffers queued work uses, so a buffer stays while a device that can reach it has any. */
hipError_t rh_graph_memory_trim(struct rh_device *device)
{
    RH_GRAPH_LOCK();
    uint32_t busy = 0;
    for (int i = 0; i < rh_device_count(); i++)
        busy |= (uint32_t)(rh_device_wait(rh_device_at(i), false) == hipErrorNotReady) << i;
    for (struct rh_graph_buffer *buffer = heaps[device->ordinal].first; buffer; buffer = buffer->next)
        if (!buffer->live && !(busy & (buffer->readers | rh_device_bit(device))))
            unmap(buffer);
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
    for (struct rh_graph_buffer *buffer = heaps[device->ordinal].first, *next; buffer; buffer = next) {
        next = buffer->next;
        give_up_address(buffer);
        rh_graph_buffer_set_live(buffer, false);
    }
    heaps[device->ordinal].peak = 0;
}
