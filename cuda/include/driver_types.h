/* The types of CUDA's runtime API. */
#ifndef ROSEHIP_CUDA_DRIVER_TYPES_H
#define ROSEHIP_CUDA_DRIVER_TYPES_H
#define __DRIVER_TYPES_H__

#include "detail/runtime/device.h"
#include "detail/runtime/graph.h"
#include "detail/runtime/interop.h"
#include "detail/runtime/launch.h"
#include "detail/runtime/memory.h"
#include "detail/runtime/resource.h"
#include "host_defines.h"

#endif
