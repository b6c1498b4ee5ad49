/* Undoes enter_thrust.h, and gives rocThrust's HIP system the names of CUDA's. */
#ifndef __ROSEHIP_HAS_NAMED_THRUST
#define __ROSEHIP_HAS_NAMED_THRUST
#include <thrust/system/hip/error.h>

THRUST_NAMESPACE_BEGIN
namespace hip_rocprim
{
}
namespace cuda = hip;
namespace cuda_cub = hip_rocprim;
namespace system
{
namespace cuda = hip;

inline const error_category &cuda_category()
{
    return hip_category();
}
} // namespace system
using system::cuda_category;
THRUST_NAMESPACE_END
#endif

#undef THRUST_DEVICE_SYSTEM_CUDA
#define THRUST_DEVICE_SYSTEM_CUDA THRUST_DEVICE_SYSTEM_HIP

#include "restore_cuda.h"

#include <hip/detail/leave_hip.h>
#ifdef __ROSEHIP_OUTERMOST_THRUST
#undef __ROSEHIP_OUTERMOST_THRUST
#include <hip/detail/restore_macros.h>
#endif
#undef __ROSEHIP_IN_THRUST
