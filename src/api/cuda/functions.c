/* What the table of CUDA's entry points yields: their definitions, and the lookup of the driver's by name. */
#include "api/cuda/adapters.h"

#define RH_ALIKE(cuda, hip) _Static_assert(sizeof(cuda) == sizeof(hip), #cuda " is not like " #hip)

/* Declares `name` with the bits of the parameter given_`name`. */
#define RH_TAKE(type, name)                                                                                            \
    __attribute__((unused)) type name = (union {                                                                       \
                                            __typeof__(given_##name) from;                                             \
                                            type to;                                                                   \
                                        }){given_##name}                                                               \
                                            .to

#include <cuda_functions.def>

#define RH_CUDA_CALL(type, name, form, label, parameters, arguments) {#form, (void *)form},
static const struct {
    const char *name;
    void *address;
} functions[] = {
#include <cuda_calls.def>
};

/* From these versions on, a name stands for a function with other parameters. */
static const struct {
    const char *name;
    int version;
    const char *successor;
} successors[] = {
    {"cuCtxCreate", 12050, "cuCtxCreate_v4"},
    {"cuCtxCreate", 11040, "cuCtxCreate_v3"},
    {"cuMemAdvise", 12020, "cuMemAdvise_v2"},
    {"cuMemPrefetchAsync", 12020, "cuMemPrefetchAsync_v2"},
    {"cuGraphAddDependencies", 12030, "cuGraphAddDependencies_v2"},
    {"cuGraphRemoveDependencies", 12030, "cuGraphRemoveDependencies_v2"},
    {"cuGraphGetEdges", 12030, "cuGraphGetEdges_v2"},
    {"cuGraphNodeGetDependencies", 12030, "cuGraphNodeGetDependencies_v2"},
    {"cuGraphNodeGetDependentNodes", 12030, "cuGraphNodeGetDependentNodes_v2"},
    {"cuStreamGetCaptureInfo", 12030, "cuStreamGetCaptureInfo_v3"},
    {"cuStreamUpdateCaptureDependencies", 12030, "cuStreamUpdateCaptureDependencies_v2"},
};

static void *find(const char *name, const char *suffix)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < RH_COUNT(functions); i++)
        if (!strncmp(functions[i].name, name, length) && !strcmp(functions[i].name + length, suffix))
            return functions[i].address;
    return NULL;
}

/* Unlike in HIP, a name that is not found is no error. */
hipError_t rh_cuda_driver_function(const char *name, void **address, int version, unsigned long long flags,
                                   hipDriverProcAddressQueryResult *result)
{
    if (!name || !address || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return rh_result(hipErrorInvalidValue);
    for (size_t i = 0; i < RH_COUNT(successors); i++)
        if (version >= successors[i].version && !strcmp(name, successors[i].name))
            name = successors[i].successor;
    *address = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ? find(name, "_ptsz") : NULL;
    if (!*address)
        *address = find(name, "");
    if (result)
        *result = *address ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return rh_result(hipSuccess);
}
