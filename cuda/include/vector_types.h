/* char1 to double4, which are plain structures with no operators, their make_ functions, and dim3. */
#ifndef ROSEHIP_CUDA_VECTOR_TYPES_H
#define ROSEHIP_CUDA_VECTOR_TYPES_H
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#include "detail/common_types.h"
#include "host_defines.h"

#include <hip/hip_vector_types.h>

#endif
