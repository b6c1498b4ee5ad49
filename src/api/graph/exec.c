/* Executable graphs. */
#include "core/graph/exec.h"

#include "api/api.h"
#include "core/graph/capture.h"

/* Node priorities are hints. Launching from the device is allowed, as on AMD's platform, though no kernel can. */
enum {
    KNOWN_FLAGS = hipGraphInstantiateFlagAutoFreeOnLaunch | hipGraphInstantiateFlagUpload |
                  hipGraphInstantiateFlagDeviceLaunch | hipGraphInstantiateFlagUseNodePriority
};

static hipError_t instantiate(hipGraphExec_t *exec, hipGraph_t graph, unsigned long long flags, hipGraphNode_t *culprit)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    *culprit = NULL;
    if (!exec || !found || flags & ~(unsigned long long)KNOWN_FLAGS)
        return hipErrorInvalidValue;
    return rh_exec_create(found, flags, exec, culprit);
}

hipError_t hipGraphInstantiate(hipGraphExec_t *exec, hipGraph_t graph, hipGraphNode_t *errorNode, char *log,
                               size_t logSize)
{
    hipGraphNode_t culprit;
    hipError_t err = instantiate(exec, graph, 0, &culprit);
    if (errorNode)
        *errorNode = culprit;
    if (log && logSize)
        snprintf(log, logSize, "%s", culprit ? "the graph has a cycle" : "");
    return rh_result(err);
}

/* HIP keeps two flags for the form with parameters. */
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *exec, hipGraph_t graph, unsigned long long flags)
{
    hipGraphNode_t culprit;
    bool valid = !(flags & (hipGraphInstantiateFlagUpload | hipGraphInstantiateFlagDeviceLaunch));
    return rh_result(valid ? instantiate(exec, graph, flags, &culprit) : hipErrorInvalidValue);
}

hipError_t hipGraphInstantiateWithParams(hipGraphExec_t *exec, hipGraph_t graph, hipGraphInstantiateParams *params)
{
    if (!params)
        return rh_result(hipErrorInvalidValue);
    hipError_t err = instantiate(exec, graph, params->flags, &params->errNode_out);
    if (!err && params->flags & hipGraphInstantiateFlagUpload && (err = hipGraphUpload(*exec, params->uploadStream)))
        rh_exec_destroy(*exec);
    params->result_out = !err                  ? hipGraphInstantiateSuccess
                         : params->errNode_out ? hipGraphInstantiateInvalidStructure
                                               : hipGraphInstantiateError;
    return rh_result(err);
}

hipError_t hipGraphExecDestroy(hipGraphExec_t exec)
{
    return rh_result(rh_exec_destroy(exec));
}

hipError_t hipGraphExecGetFlags(hipGraphExec_t handle, unsigned long long *flags)
{
    RH_EXEC_LOCK(exec, handle);
    return RH_DELIVER(exec ? hipSuccess : hipErrorInvalidValue, flags, exec->flags);
}

hipError_t hipGraphUpload(hipGraphExec_t handle, hipStream_t stream)
{
    RH_EXEC_LOCK(exec, handle);
    struct rh_stream *target;
    hipError_t err = exec ? rh_stream_get(stream, &target) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_exec_upload(exec));
}

hipError_t hipGraphLaunch(hipGraphExec_t handle, hipStream_t stream)
{
    RH_EXEC_LOCK(exec, handle);
    struct rh_stream *target;
    hipError_t err = exec ? rh_stream_get(stream, &target) : hipErrorInvalidValue;
    if (err)
        return rh_result(err);
    return rh_result(rh_is_capturing(target) ? rh_capture_refuse(target) : rh_exec_launch(exec, target));
}

hipError_t hipGraphLaunch_spt(hipGraphExec_t exec, hipStream_t stream)
{
    return hipGraphLaunch(exec, rh_per_thread(stream));
}

hipError_t hipGraphExecUpdate(hipGraphExec_t handle, hipGraph_t graph, hipGraphNode_t *errorNode,
                              hipGraphExecUpdateResult *result)
{
    RH_EXEC_LOCK(exec, handle);
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    return rh_result(exec && found && errorNode && result ? rh_exec_update(exec, found, errorNode, result)
                                                          : hipErrorInvalidValue);
}

/* HIP lets only these three kinds be switched off. */
static hipError_t find_switchable(struct rh_exec *exec, hipGraphNode_t node, struct rh_step **step)
{
    hipError_t err = exec ? rh_exec_find(exec, node, step) : hipErrorInvalidValue;
    if (err)
        return err;
    hipGraphNodeType type = (*step)->work->params.type;
    return type == hipGraphNodeTypeKernel || type == hipGraphNodeTypeMemcpy || type == hipGraphNodeTypeMemset
               ? hipSuccess
               : hipErrorInvalidValue;
}

hipError_t hipGraphNodeSetEnabled(hipGraphExec_t handle, hipGraphNode_t node, unsigned int enabled)
{
    RH_EXEC_LOCK(exec, handle);
    RH_GRAPH_LOCK();
    struct rh_step *step;
    hipError_t err = find_switchable(exec, node, &step);
    if (!err)
        rh_exec_enable(exec, step, enabled);
    return rh_result(err);
}

hipError_t hipGraphNodeGetEnabled(hipGraphExec_t handle, hipGraphNode_t node, unsigned int *enabled)
{
    RH_EXEC_LOCK(exec, handle);
    RH_GRAPH_LOCK();
    struct rh_step *step = NULL;
    return RH_DELIVER(find_switchable(exec, node, &step), enabled, !step->disabled);
}
