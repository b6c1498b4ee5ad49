/* CUDA's runtime API, for any C or C++ compiler. cuda_runtime.h adds the forms for C++. */
#ifndef ROSEHIP_CUDA_CUDA_RUNTIME_API_H
#define ROSEHIP_CUDA_CUDA_RUNTIME_API_H
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 12080

#include "builtin_types.h"

#ifndef __CUDACC_RTC__
#include <limits.h>
#include <stdlib.h>

__ROSEHIP_API_BEGIN
#include <detail/runtime/functions.h>
__ROSEHIP_API_END
#endif

#endif
