/* warpSize is read as a kernel runs. Before ROCm 7 it was a constant, and a source that needs that is compiled again
 * with it so: hipcc and hiprtc look for this file's name in clang's errors. */
#ifndef ROSEHIP_DETAIL_WARP_SIZE_H
#define ROSEHIP_DETAIL_WARP_SIZE_H

#include <hip/detail/library.h>

#ifdef __ROSEHIP_CONSTANT_WARP_SIZE
static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE__;
#else
struct __hip_builtin_warpSize_t {
    __ROSEHIP_D operator int() const noexcept { return (int)__rh_warp_size(); }
};
static constexpr __hip_builtin_warpSize_t warpSize = {};
#endif

#endif
