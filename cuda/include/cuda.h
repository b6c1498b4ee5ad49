/* CUDA's driver API, for any C or C++ compiler. */
#ifndef ROSEHIP_CUDA_H
#define ROSEHIP_CUDA_H
#define __cuda_cuda_h__

#define CUDA_VERSION 12080
#define CUDAAPI
#define CUDA_CB

#include "detail/driver/device.h"
#include "detail/driver/graph.h"
#include "detail/driver/interop.h"
#include "detail/driver/launch.h"
#include "detail/driver/memory.h"
#include "detail/driver/resource.h"

#ifndef __CUDACC_RTC__
#include <stdlib.h>

__ROSEHIP_API_BEGIN
#include <detail/driver/functions.h>
__ROSEHIP_API_END

#ifdef __cplusplus
/* The form of CUDA 13. */
extern "C++" inline CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *params, unsigned flags, CUdevice device)
{
    return cuCtxCreate_v4(context, params, flags, device);
}
#endif
#endif

#endif
