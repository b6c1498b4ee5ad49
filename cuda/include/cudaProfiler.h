/* cuProfilerStart and cuProfilerStop, which switch the recording of `rosehip trace`. */
#ifndef ROSEHIP_CUDA_CUDAPROFILER_H
#define ROSEHIP_CUDA_CUDAPROFILER_H

#include "cuda.h"

#endif
