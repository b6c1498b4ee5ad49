/* The runtime's linker is hiprtc's, with other error codes. */
#include <hip/hiprtc.h>

#include "api/api.h"

static hipError_t translate(hiprtcResult result)
{
    switch (result) {
    case HIPRTC_SUCCESS:
        return rh_result(hipSuccess);
    case HIPRTC_ERROR_OUT_OF_MEMORY:
        return rh_result(hipErrorOutOfMemory);
    case HIPRTC_ERROR_INVALID_INPUT:
        return rh_result(hipErrorInvalidValue);
    default:
        return rh_result(hipErrorInvalidImage);
    }
}

hipError_t hipLinkCreate(unsigned int option_count, hipJitOption *options, void **values, hipLinkState_t *link)
{
    hiprtcLinkState made = NULL;
    hipError_t err = translate(hiprtcLinkCreate(option_count, options, values, link ? &made : NULL));
    return RH_DELIVER(err, link, (hipLinkState_t)made);
}

hipError_t hipLinkAddData(hipLinkState_t link, hipJitInputType type, void *data, size_t size, const char *name,
                          unsigned int option_count, hipJitOption *options, void **values)
{
    if (type == hipJitInputSpirv)
        return rh_result(hipErrorNotSupported);
    return translate(hiprtcLinkAddData((hiprtcLinkState)link, type, data, size, name, option_count, options, values));
}

hipError_t hipLinkAddFile(hipLinkState_t link, hipJitInputType type, const char *path, unsigned int option_count,
                          hipJitOption *options, void **values)
{
    if (type == hipJitInputSpirv)
        return rh_result(hipErrorNotSupported);
    return translate(hiprtcLinkAddFile((hiprtcLinkState)link, type, path, option_count, options, values));
}

hipError_t hipLinkComplete(hipLinkState_t link, void **code, size_t *size)
{
    return translate(hiprtcLinkComplete((hiprtcLinkState)link, code, size));
}

hipError_t hipLinkDestroy(hipLinkState_t link)
{
    return translate(hiprtcLinkDestroy((hiprtcLinkState)link));
}
