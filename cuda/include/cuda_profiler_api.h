/* cudaProfilerStart and cudaProfilerStop, which switch the recording of `rosehip trace`. */
#ifndef ROSEHIP_CUDA_CUDA_PROFILER_API_H
#define ROSEHIP_CUDA_CUDA_PROFILER_API_H

#include "cuda_runtime_api.h"

#endif
