/* Comes before each of rocThrust's headers that a program includes, and makes it choose HIP. */
#if !__has_include(<thrust/rocthrust_version.hpp>)
#error "Rosehip's thrust/ leads to rocThrust, which is not installed: see docs/libraries.md"
#endif

#define __ROSEHIP_IN_THRUST
#ifndef __ROSEHIP_SHIELDED
#define __ROSEHIP_OUTERMOST_THRUST
#include <hip/detail/hide_macros.h>
#endif
#include <hip/detail/enter_hip.h>

#include "hide_cuda.h"

/* rocThrust's own number for CUDA's system, which it does not build. */
#undef THRUST_DEVICE_SYSTEM_CUDA
#define THRUST_DEVICE_SYSTEM_CUDA 1
#if !defined(THRUST_DEVICE_SYSTEM) || THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_HIP
#endif
