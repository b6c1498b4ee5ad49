/* Most of cuda::std is the host's own library, whose constexpr functions kernels can call. */
#ifndef ROSEHIP_CUDA_DETAIL_LIBRARY_STD_H
#define ROSEHIP_CUDA_DETAIL_LIBRARY_STD_H

#include "../kernel_language.h"

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace cuda
{
namespace std
{
using namespace ::std;
}
} // namespace cuda

#endif
