/* Draws a graph in Graphviz's language. */
#include "core/graph/graph.h"
#include "core/module/module.h"

static const char *const type_names[] = {
    [hipGraphNodeTypeKernel] = "KERNEL",
    [hipGraphNodeTypeMemcpy] = "MEMCPY",
    [hipGraphNodeTypeMemset] = "MEMSET",
    [hipGraphNodeTypeHost] = "HOST",
    [hipGraphNodeTypeGraph] = "GRAPH",
    [hipGraphNodeTypeEmpty] = "EMPTY",
    [hipGraphNodeTypeWaitEvent] = "EVENT_WAIT",
    [hipGraphNodeTypeEventRecord] = "EVENT_RECORD",
    [hipGraphNodeTypeMemAlloc] = "MEM_ALLOC",
    [hipGraphNodeTypeMemFree] = "MEM_FREE",
    [hipGraphNodeTypeBatchMemOp] = "BATCH_MEM_OP",
    [RH_NODE_CONDITIONAL] = "CONDITIONAL",
};

static void print_kernel(const struct rh_work *work, unsigned flags, FILE *file)
{
    const struct rh_launch *launch = &work->commands->launch;
    fputs("\\n", file);
    for (const char *name = launch->function->kernel->name; *name; name++)
        fprintf(file, *name == '"' || *name == '\\' ? "\\%c" : "%c", *name);
    if (flags & hipGraphDebugDotFlagsKernelNodeParams)
        fprintf(file, "\\n<<<(%u,%u,%u), (%u,%u,%u), %u>>>", launch->grid[0], launch->grid[1], launch->grid[2],
                launch->block[0], launch->block[1], launch->block[2], launch->dynamic_shared);
    if (flags & hipGraphDebugDotFlagsKernelNodeAttributes)
        fprintf(file, "\\ncooperative %d, priority %d", launch->cooperative, work->priority);
}

static char side_letter(hipArray_const_t array, const struct rh_region *region)
{
    return array ? 'A' : region->kind >= RH_MEMORY_DEVICE ? 'D' : 'H';
}

static void print_copy(const struct rh_work *work, unsigned flags, FILE *file)
{
    const struct rh_copy *copy = &work->commands->copy;
    const hipMemcpy3DParms *params = &work->params.memcpy.copyParams;
    fprintf(file, "\\n%cto%c, %zu bytes", side_letter(params->srcArray, &copy->from),
            side_letter(params->dstArray, &copy->to), copy->extent.width * copy->extent.height * copy->extent.depth);
    if (flags & hipGraphDebugDotFlagsMemcpyNodeParams)
        fprintf(file, "\\nfrom %p, pitch %zu\\nto %p, pitch %zu\\n%zu x %zu x %zu", copy->from.address,
                copy->from.row_pitch, copy->to.address, copy->to.row_pitch, copy->extent.width, copy->extent.height,
                copy->extent.depth);
}

static void print_details(const struct rh_work *work, unsigned flags, FILE *file)
{
    const hipGraphNodeParams *params = &work->params;
    bool is_event = params->type == hipGraphNodeTypeEventRecord || params->type == hipGraphNodeTypeWaitEvent;
    if (params->type == hipGraphNodeTypeKernel)
        print_kernel(work, flags, file);
    else if (params->type == hipGraphNodeTypeMemcpy)
        print_copy(work, flags, file);
    else if (params->type == hipGraphNodeTypeMemset && flags & hipGraphDebugDotFlagsMemsetNodeParams)
        fprintf(file, "\\n%#x to %p\\n%zu x %zu elements of %u bytes, pitch %zu", params->memset.value,
                params->memset.dst, params->memset.width, params->memset.height, params->memset.elementSize,
                params->memset.pitch);
    else if (params->type == hipGraphNodeTypeHost && flags & hipGraphDebugDotFlagsHostNodeParams)
        fprintf(file, "\\n%p(%p)", (void *)params->host.fn, params->host.userData);
    else if (is_event && flags & hipGraphDebugDotFlagsEventNodeParams)
        fprintf(file, "\\n%p", (void *)params->eventRecord.event);
    else if (params->type == hipGraphNodeTypeMemAlloc)
        fprintf(file, "\\n%zu bytes at %p", params->alloc.bytesize, params->alloc.dptr);
    else if (params->type == hipGraphNodeTypeMemFree)
        fprintf(file, "\\n%p", params->free.dptr);
}

/* Each graph is a box, and a child's is named on the node that holds it. Returns the next free number. */
static size_t print_graph(const struct rh_graph *graph, size_t number, unsigned flags, FILE *file)
{
    size_t box = number++;
    fprintf(file, "subgraph cluster_%zu {\nlabel=\"graph %zu\";\n", box, box);
    for (struct rh_node *node = graph->first; node; node = node->next) {
        node->number = number++;
        fprintf(file, "n%zu [label=\"%s", node->number, type_names[node->work->params.type]);
        print_details(node->work, flags, file);
        if (node->child)
            fprintf(file, "\\ngraph %zu", number);
        if (flags & hipGraphDebugDotFlagsHandles)
            fprintf(file, "\\nnode %p", (void *)node->handle);
        fputs("\"];\n", file);
        if (node->child)
            number = print_graph(node->child, number, flags, file);
    }
    for (const struct rh_node *node = graph->first; node; node = node->next)
        for (size_t i = 0; i < node->before.count; i++)
            fprintf(file, "n%zu -> n%zu;\n", node->before.items[i]->number, node->number);
    fputs("}\n", file);
    return number;
}

void rh_graph_print(const struct rh_graph *graph, unsigned flags, FILE *file)
{
    fputs("digraph dot {\nnode [shape=box];\n", file);
    print_graph(graph, 0, flags & hipGraphDebugDotFlagsVerbose ? ~0u : flags, file);
    fputs("}\n", file);
}
