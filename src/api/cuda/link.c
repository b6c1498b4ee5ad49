/* The driver's linker. What an input holds is told from its bytes, whatever kind the program names. */
#include "api/cuda/adapters.h"

static void *option_value(CUjit_option wanted, unsigned count, const hipJitOption *options, void **values)
{
    for (unsigned i = 0; i < count; i++)
        if ((CUjit_option)options[i] == wanted)
            return values[i];
    return NULL;
}

/* The reason for a failure goes to standard error. */
hipError_t rh_cuda_empty_logs(hipError_t status, unsigned count, const hipJitOption *options, void **values)
{
    if (!options || !values)
        return status;
    char *info = option_value(CU_JIT_INFO_LOG_BUFFER, count, options, values);
    char *errors = option_value(CU_JIT_ERROR_LOG_BUFFER, count, options, values);
    if (info && option_value(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, count, options, values))
        *info = 0;
    if (errors && option_value(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, count, options, values))
        *errors = 0;
    return status;
}

/* The options that have other numbers in HIP only tune code, so those for the logs are all that is passed on. */
hipError_t rh_cuda_link_create(unsigned count, const hipJitOption *options, void **values, hipLinkState_t *link)
{
    hipJitOption logs[] = {hipJitOptionInfoLogBuffer, hipJitOptionInfoLogBufferSizeBytes, hipJitOptionErrorLogBuffer,
                           hipJitOptionErrorLogBufferSizeBytes};
    void *given[RH_COUNT(logs)];
    if (count && (!options || !values))
        return rh_result(hipErrorInvalidValue);
    for (size_t i = 0; i < RH_COUNT(logs); i++)
        given[i] = option_value((CUjit_option)logs[i], count, options, values);
    return hipLinkCreate(RH_COUNT(logs), logs, given, link);
}

hipError_t rh_cuda_link_data(hipLinkState_t link, void *data, size_t size, const char *name)
{
    return hipLinkAddData(link, hipJitInputLLVMBitcode, data, size, name, 0, NULL, NULL);
}

hipError_t rh_cuda_link_file(hipLinkState_t link, const char *path)
{
    return hipLinkAddFile(link, hipJitInputLLVMBitcode, path, 0, NULL, NULL);
}
