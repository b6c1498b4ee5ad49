/* A copy that a group's threads share, which is HIP's. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

#ifdef __ROSEHIP_NVCC__
#include <hip/cooperative_groups/memcpy_async.h>
#endif

#endif
