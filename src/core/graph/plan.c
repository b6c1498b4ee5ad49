#include "core/graph/plan.h"

#include <stdlib.h>

#include "util/log.h"

struct planner {
    struct rh_plan *plan;
    struct rh_work *nothing; /* for the steps around child graphs */
    uint64_t entered, placed;
    hipGraphNode_t culprit;
};

static void measure(const struct rh_graph *graph, size_t *steps, size_t *edges)
{
    *steps += 1;
    *edges += 1;
    for (const struct rh_node *node = graph->first; node; node = node->next) {
        *steps += 1;
        *edges += node->before.count + 2; /* it may be a root and a leaf */
        if (node->child)
            measure(node->child, steps, edges);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static void add_edge(struct rh_plan *plan, size_t from)
{
    plan->edges[plan->edge_count++] = from;
}

/* The step waits for the edges that were added since the step before it. */
static size_t add_step(struct rh_plan *plan, hipGraphNode_t node, struct rh_work *work)
{
    const struct rh_step *last = plan->step_count ? &plan->steps[plan->step_count - 1] : NULL;
    size_t first = last ? last->first_edge + last->edge_count : 0;
    qsort(plan->edges + first, plan->edge_count - first, sizeof *plan->edges, compare_numbers);
    plan->steps[plan->step_count] = (struct rh_step){
        .node = node, .work = rh_work_retain(work), .first_edge = first, .edge_count = plan->edge_count - first};
    return plan->step_count++;
}

static hipError_t add_graph(struct planner *planner, struct rh_graph *graph, hipGraphNode_t handle,
                            struct rh_work *work);

static hipError_t place(struct planner *planner, struct rh_node *node, size_t opener)
{
    struct rh_plan *plan = planner->plan;
    hipError_t err = hipSuccess;
    for (size_t i = 0; i < node->before.count; i++)
        add_edge(plan, node->before.items[i]->number);
    if (!node->before.count)
        add_edge(plan, opener);
    if (node->child)
        err = add_graph(planner, node->child, node->handle, node->work);
    else
        add_step(plan, node->handle, node->work);
    node->number = plan->step_count - 1;
    node->mark = planner->placed;
    return err;
}

static struct rh_node *enter(struct planner *planner, struct rh_node *node, struct rh_node *dependent)
{
    node->mark = planner->entered;
    node->number = 0;
    node->partner = dependent;
    return node;
}

/* Places a node after its ancestors, depth first. Until it is placed, a node's number counts the dependencies that
 * have been visited, and its partner is the way back. */
static hipError_t place_with_ancestors(struct planner *planner, struct rh_node *start, size_t opener)
{
    hipError_t err = hipSuccess;
    for (struct rh_node *node = enter(planner, start, NULL); node && !err;) {
        if (node->number == node->before.count) {
            err = place(planner, node, opener);
            node = node->partner;
            continue;
        }
        struct rh_node *earlier = node->before.items[node->number++];
        if (earlier->mark == planner->entered) {
            planner->culprit = earlier->handle;
            return hipErrorInvalidValue;
        }
        if (earlier->mark != planner->placed)
            node = enter(planner, earlier, node);
    }
    return err;
}

/* CUDA refuses these too. Whether a buffer is allocated, or an event recorded, is settled when the launch is queued. */
static hipError_t enclose(struct planner *planner, size_t first)
{
    for (struct rh_step *step = planner->plan->steps + first; step < planner->plan->steps + planner->plan->step_count;
         step++) {
        hipGraphNodeType type = step->work->params.type;
        step->depth++;
        if (step->work->buffer || type == hipGraphNodeTypeEventRecord || type == hipGraphNodeTypeWaitEvent) {
            rh_log_error("the body of a conditional node cannot have nodes for events, or that allocate or free");
            planner->culprit = step->node;
            return hipErrorNotSupported;
        }
    }
    return hipSuccess;
}

static hipError_t add_graph(struct planner *planner, struct rh_graph *graph, hipGraphNode_t handle,
                            struct rh_work *work)
{
    struct rh_plan *plan = planner->plan;
    size_t opener = add_step(plan, NULL, planner->nothing);
    hipError_t err = rh_holdings_share(&plan->holdings, &graph->holdings);
    for (struct rh_node *node = graph->first; node && !err; node = node->next)
        if (node->mark != planner->placed)
            err = place_with_ancestors(planner, node, opener);
    if (err || (work->params.type == RH_NODE_CONDITIONAL && (err = enclose(planner, opener + 1))))
        return err;
    for (const struct rh_node *node = graph->first; node; node = node->next)
        if (!node->after.count)
            add_edge(plan, node->number);
    if (!graph->first)
        add_edge(plan, opener);
    plan->steps[add_step(plan, handle, work)].opener = opener;
    return hipSuccess;
}

hipError_t rh_plan_init(struct rh_plan *plan, struct rh_graph *graph, hipGraphNode_t *culprit)
{
    size_t steps = 1, edges = 0;
    measure(graph, &steps, &edges);
    plan->steps = malloc(steps * sizeof *plan->steps);
    plan->edges = malloc(edges * sizeof *plan->edges);
    struct planner planner = {.plan = plan, .entered = rh_graph_new_mark(), .placed = rh_graph_new_mark()};
    if (!plan->steps || !plan->edges || rh_work_of_nothing(hipGraphNodeTypeEmpty, &planner.nothing))
        return hipErrorOutOfMemory;
    hipError_t err = add_graph(&planner, graph, NULL, planner.nothing);
    rh_work_release(planner.nothing);
    *culprit = planner.culprit;
    return err;
}

hipError_t rh_plan_init_body(struct rh_plan *plan, const struct rh_plan *whole, size_t last)
{
    const struct rh_step *closer = &whole->steps[last], *opener = &whole->steps[closer->opener];
    plan->steps = malloc((size_t)(closer - opener + 1) * sizeof *plan->steps);
    plan->edges = malloc((closer->first_edge + closer->edge_count - opener->first_edge) * sizeof *plan->edges);
    if (!plan->steps || !plan->edges)
        return hipErrorOutOfMemory;
    for (const struct rh_step *step = opener; step <= closer; step++) {
        for (size_t i = 0; step != opener && i < step->edge_count; i++)
            add_edge(plan, whole->edges[step->first_edge + i] - closer->opener);
        struct rh_step *copy = &plan->steps[add_step(plan, step->node, step->work)];
        copy->opener = step->opener ? step->opener - closer->opener : 0;
        copy->depth = step->depth - closer->depth;
        copy->disabled = step->disabled;
    }
    return hipSuccess;
}

void rh_plan_finish(struct rh_plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        rh_work_release(plan->steps[i].work);
    free(plan->steps);
    free(plan->edges);
    rh_holdings_finish(&plan->holdings);
    *plan = (struct rh_plan){0};
}

static bool lie_alike(const struct rh_region *a, const struct rh_region *b)
{
    return (a->kind >= RH_MEMORY_DEVICE) == (b->kind >= RH_MEMORY_DEVICE) &&
           (a->kind != RH_MEMORY_DEVICE || b->kind != RH_MEMORY_DEVICE || a->device == b->device);
}

static bool fill_alike(const struct rh_fill *a, const struct rh_fill *b)
{
    bool is_line = a->extent.height == 1 && b->extent.height == 1;
    return lie_alike(&a->to, &b->to) &&
           (is_line || (a->extent.width == b->extent.width && a->extent.height == b->extent.height));
}

/* Any change could be made, but a program that relies on one which HIP refuses would fail on other platforms. */
hipGraphExecUpdateResult rh_work_compare(const struct rh_work *old, const struct rh_work *work)
{
    bool alike = true;
    if (old->params.type != work->params.type)
        return hipGraphExecUpdateErrorNodeTypeChanged;
    if (work->params.type == hipGraphNodeTypeKernel && old->device != work->device)
        return hipGraphExecUpdateErrorUnsupportedFunctionChange;
    if (work->params.type == hipGraphNodeTypeMemcpy)
        alike = lie_alike(&old->commands->copy.to, &work->commands->copy.to) &&
                lie_alike(&old->commands->copy.from, &work->commands->copy.from);
    if (work->params.type == hipGraphNodeTypeMemset)
        alike = fill_alike(&old->commands->fill, &work->commands->fill);
    if (work->params.type == RH_NODE_CONDITIONAL)
        alike = old->condition.kind == work->condition.kind;
    return alike ? hipGraphExecUpdateSuccess : hipGraphExecUpdateErrorParametersChanged;
}

static bool wait_alike(const struct rh_plan *plan, size_t first, const struct rh_plan *update, size_t index)
{
    const struct rh_step *old = &plan->steps[first + index], *step = &update->steps[index];
    for (size_t i = 0; i < step->edge_count && step->edge_count == old->edge_count; i++)
        if (plan->edges[old->first_edge + i] != first + update->edges[step->first_edge + i])
            return false;
    return step->edge_count == old->edge_count && !step->node == !old->node;
}

hipGraphExecUpdateResult rh_plan_compare(const struct rh_plan *plan, size_t first, size_t last,
                                         const struct rh_plan *update, hipGraphNode_t *culprit)
{
    *culprit = NULL;
    if (update->step_count != last - first + 1)
        return hipGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 1; i + 1 < update->step_count; i++) {
        hipGraphExecUpdateResult result = rh_work_compare(plan->steps[first + i].work, update->steps[i].work);
        if (result != hipGraphExecUpdateErrorNodeTypeChanged && !wait_alike(plan, first, update, i))
            result = hipGraphExecUpdateErrorTopologyChanged;
        if (result != hipGraphExecUpdateSuccess) {
            *culprit = update->steps[i].node;
            return result;
        }
    }
    return hipGraphExecUpdateSuccess;
}
