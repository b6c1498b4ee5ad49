#include "api/graph/work.h"

#include <stdlib.h>
#include <string.h>

#include "api/memory/transfer.h"
#include "core/graph/exec.h"
#include "core/memory/array.h"

enum { MAX_BATCH = 256 };

static struct rh_made refuse(hipError_t status)
{
    return (struct rh_made){.status = status};
}

static struct rh_made of_command(const struct rh_command *command)
{
    struct rh_device *device;
    struct rh_made made = {rh_device_current(&device), NULL};
    if (!made.status)
        made.status = rh_work_of_command(command, device, &made.work);
    return made;
}

struct rh_work *rh_work_of_node(hipGraphNode_t node, hipGraphNodeType type)
{
    const struct rh_node *found = rh_node_get(node);
    return found && found->work->params.type == type ? found->work : NULL;
}

struct rh_kernel_attributes rh_kernel_attributes_of(hipGraphNode_t node)
{
    RH_GRAPH_LOCK();
    const struct rh_work *work = rh_work_of_node(node, hipGraphNodeTypeKernel);
    if (!work)
        return (struct rh_kernel_attributes){0};
    return (struct rh_kernel_attributes){work->commands->launch.cooperative, work->priority, work->window};
}

static struct rh_made make_kernel(const hipKernelNodeParams *params, struct rh_kernel_attributes attributes,
                                  struct rh_device *device)
{
    struct rh_launch_request request = {
        .grid = params->gridDim,
        .block = params->blockDim,
        .dynamic_shared = params->sharedMemBytes,
        .parameters = params->kernelParams,
        .extra = params->kernelParams ? NULL : params->extra, /* programs leave it unset beside kernelParams */
        .cooperative = attributes.cooperative,
    };
    struct rh_made made = {rh_function_find(params->func, &request.function), NULL};
    if (made.status)
        return made;
    struct rh_command command;
    void *arguments = malloc(request.function->kernel->argument_size + 1);
    made.status = arguments ? rh_launch_prepare(&request, device, true, arguments, &command) : hipErrorOutOfMemory;
    if (!made.status && !(made.status = rh_work_of_command(&command, device, &made.work))) {
        made.work->params.kernel.func = params->func;
        made.work->priority = attributes.priority;
        made.work->window = attributes.window;
    }
    free(arguments);
    return made;
}

struct rh_made rh_make_kernel(const hipKernelNodeParams *params, struct rh_kernel_attributes attributes)
{
    struct rh_device *device;
    hipError_t err = params && params->func ? rh_device_current(&device) : hipErrorInvalidValue;
    return err ? refuse(err) : make_kernel(params, attributes, device);
}

struct rh_made rh_remake_kernel(const struct rh_work *work, struct rh_kernel_attributes attributes)
{
    return make_kernel(&work->params.kernel, attributes, work->device);
}

static struct rh_made of_transfer(struct rh_transfer transfer)
{
    return transfer.status ? refuse(transfer.status) : of_command(&transfer.command);
}

struct rh_made rh_make_copy_3d(const hipMemcpy3DParms *params)
{
    struct rh_made made = of_transfer(rh_copy_3d(params));
    if (made.work) {
        made.work->params.memcpy.copyParams = *params;
        made.work->names_direction = true;
    }
    return made;
}

static size_t texel_size_of(hipArray_const_t handle)
{
    const struct rh_array *array = rh_array_get(handle);
    return array ? array->texel_size : 1;
}

/* As the other interface would have described the same copy. */
struct rh_made rh_make_copy_driver(const HIP_MEMCPY3D *params)
{
    struct rh_made made = of_transfer(rh_copy_driver_3d(params));
    if (!made.work)
        return made;
    hipMemcpy3DParms *kept = &made.work->params.memcpy.copyParams;
    kept->srcArray = params->srcMemoryType == hipMemoryTypeArray ? params->srcArray : NULL;
    kept->dstArray = params->dstMemoryType == hipMemoryTypeArray ? params->dstArray : NULL;
    size_t from_texel = texel_size_of(kept->srcArray), to_texel = texel_size_of(kept->dstArray);
    if (kept->srcArray && kept->dstArray && from_texel != to_texel) {
        rh_work_release(made.work);
        return refuse(hipErrorInvalidValue);
    }
    void *from = params->srcMemoryType == hipMemoryTypeHost ? (void *)params->srcHost : params->srcDevice;
    void *to = params->dstMemoryType == hipMemoryTypeHost ? params->dstHost : params->dstDevice;
    kept->srcPtr =
        make_hipPitchedPtr(kept->srcArray ? NULL : from, params->srcPitch, params->WidthInBytes, params->srcHeight);
    kept->dstPtr =
        make_hipPitchedPtr(kept->dstArray ? NULL : to, params->dstPitch, params->WidthInBytes, params->dstHeight);
    kept->srcPos = make_hipPos(params->srcXInBytes / from_texel, params->srcY, params->srcZ);
    kept->dstPos = make_hipPos(params->dstXInBytes / to_texel, params->dstY, params->dstZ);
    kept->extent.width = params->WidthInBytes / RH_MAX(from_texel, to_texel);
    return made;
}

/* A node keeps the direction that it was given, so here, unlike in a stream, the memory must bear it out. */
static struct rh_made of_line(struct rh_transfer transfer, hipMemcpyKind kind)
{
    const struct rh_copy *copy = &transfer.command.copy;
    if (!transfer.status && copy->extent.width) {
        uintptr_t to = (uintptr_t)copy->to.address, from = (uintptr_t)copy->from.address;
        bool overlap = (to < from ? from - to : to - from) < copy->extent.width;
        if (overlap || (kind == hipMemcpyDeviceToDevice && (!copy->to.device || !copy->from.device)))
            return refuse(hipErrorInvalidValue);
    }
    struct rh_made made = of_transfer(transfer);
    if (made.work) {
        made.work->params.memcpy.copyParams.kind = kind;
        made.work->names_direction = true;
    }
    return made;
}

struct rh_made rh_make_copy_1d(void *dst, const void *src, size_t size, hipMemcpyKind kind)
{
    return dst && src ? of_line(rh_copy_1d(dst, src, size, kind), kind) : refuse(hipErrorInvalidValue);
}

struct rh_made rh_make_copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
                                      hipMemcpyKind kind)
{
    return src ? of_line(rh_copy_to_symbol(symbol, src, size, offset, kind), kind) : refuse(hipErrorInvalidValue);
}

struct rh_made rh_make_copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind)
{
    return dst ? of_line(rh_copy_from_symbol(dst, symbol, size, offset, kind), kind) : refuse(hipErrorInvalidValue);
}

struct rh_made rh_make_fill(const hipMemsetParams *params)
{
    if (!params || !params->dst || !params->width || !params->height ||
        (params->elementSize != 1 && params->elementSize != 2 && params->elementSize != 4))
        return refuse(hipErrorInvalidValue);
    struct rh_made made =
        of_transfer(params->height == 1 ? rh_fill_1d(params->dst, params->value, params->elementSize, params->width)
                                        : rh_fill_2d(params->dst, params->pitch, params->value, params->elementSize,
                                                     params->width, params->height));
    if (made.work)
        made.work->params.memset = *params;
    return made;
}

struct rh_made rh_make_host(const hipHostNodeParams *params)
{
    if (!params || !params->fn)
        return refuse(hipErrorInvalidValue);
    return of_command(
        &(struct rh_command){.kind = RH_COMMAND_HOST_CALL, .host_call = {params->fn, params->userData, NULL}});
}

struct rh_made rh_make_batch(const hipBatchMemOpNodeParams *params)
{
    struct rh_device *device;
    if (!params || !params->paramArray || !params->count || params->count > MAX_BATCH || params->flags)
        return refuse(hipErrorInvalidValue);
    hipError_t err = rh_device_current(&device);
    size_t size = params->count * sizeof *params->paramArray;
    struct rh_work *work = err ? NULL : rh_work_create(hipGraphNodeTypeBatchMemOp, device, params->count, size);
    if (!work)
        return refuse(err ? err : hipErrorOutOfMemory);
    work->batch = *params;
    work->batch.paramArray = memcpy(work->storage, params->paramArray, size);
    work->command_count = 0;
    for (unsigned i = 0; i < params->count; i++) {
        bool is_work;
        if ((err =
                 rh_memory_operation_prepare(&params->paramArray[i], &work->commands[work->command_count], &is_work))) {
            rh_work_release(work);
            return refuse(err);
        }
        work->command_count += is_work;
    }
    return (struct rh_made){hipSuccess, work};
}

struct rh_made rh_make_event(hipGraphNodeType type, hipEvent_t event)
{
    struct rh_made made = {0};
    made.status = rh_work_of_event(type, event, &made.work);
    return made;
}

struct rh_made rh_make_child(hipGraph_t graph)
{
    struct rh_made made = {0};
    if (!(made.status = rh_work_of_nothing(hipGraphNodeTypeGraph, &made.work)))
        made.work->params.graph.graph = graph;
    return made;
}

struct rh_made rh_make_empty(void)
{
    struct rh_made made = {0};
    made.status = rh_work_of_nothing(hipGraphNodeTypeEmpty, &made.work);
    return made;
}

struct rh_made rh_make_any(const hipGraphNodeParams *params, hipGraphNode_t node)
{
    switch (params ? params->type : hipGraphNodeTypeCount) {
    case hipGraphNodeTypeKernel:
        return rh_make_kernel(&params->kernel, rh_kernel_attributes_of(node));
    case hipGraphNodeTypeMemcpy:
        return rh_make_copy_3d(&params->memcpy.copyParams);
    case hipGraphNodeTypeMemset:
        return rh_make_fill(&params->memset);
    case hipGraphNodeTypeHost:
        return rh_make_host(&params->host);
    case hipGraphNodeTypeGraph:
        return rh_make_child(params->graph.graph);
    case hipGraphNodeTypeEmpty:
        return rh_make_empty();
    case hipGraphNodeTypeWaitEvent:
        return rh_make_event(params->type, params->eventWait.event);
    case hipGraphNodeTypeEventRecord:
        return rh_make_event(params->type, params->eventRecord.event);
    case hipGraphNodeTypeExtSemaphoreSignal:
    case hipGraphNodeTypeExtSemaphoreWait:
    case hipGraphNodeTypeMemAlloc:
    case hipGraphNodeTypeMemFree:
        return refuse(hipErrorNotSupported);
    default:
        return refuse(hipErrorInvalidValue);
    }
}

/* A bad handle is reported before bad parameters. */
static hipError_t give_up(bool handles_are_good, struct rh_made made)
{
    rh_work_release(made.work);
    return rh_result(handles_are_good && made.status ? made.status : hipErrorInvalidValue);
}

hipError_t rh_add_node(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count,
                       struct rh_made made)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    if (!node || !found || made.status)
        return give_up(node && found, made);
    return rh_result(rh_graph_add(found, before, count, made.work, node));
}

/* A node may be made with nothing to copy, but not changed to that. */
static bool may_replace(struct rh_made made)
{
    return made.work &&
           !(made.work->params.type == hipGraphNodeTypeMemcpy && rh_transfer_is_empty(made.work->commands));
}

hipError_t rh_set_node(hipGraphNode_t node, struct rh_made made)
{
    RH_GRAPH_LOCK();
    struct rh_node *found = rh_node_get(node);
    if (!found || !may_replace(made))
        return give_up(found, made);
    return rh_result(rh_node_set(found, made.work));
}

static bool changes_direction(const struct rh_work *old, const struct rh_work *new)
{
    return old->names_direction && new->names_direction &&
           old->params.memcpy.copyParams.kind != new->params.memcpy.copyParams.kind;
}

/* Here HIP calls a bad pitch a bad value. */
hipError_t rh_set_exec_node(hipGraphExec_t exec, hipGraphNode_t node, struct rh_made made)
{
    RH_EXEC_LOCK(locked, exec);
    RH_GRAPH_LOCK();
    struct rh_step *step;
    bool found = locked && !rh_exec_find(locked, node, &step);
    if (!found || !may_replace(made) || changes_direction(step->work, made.work))
        return give_up(found && made.status != hipErrorInvalidPitchValue, made);
    return rh_result(rh_exec_set(locked, step, made.work));
}
