/* CUB is hipCUB, read into the namespace cub, so that a program can add to that and specialise what it holds. */
#ifndef ROSEHIP_CUDA_CUB_H
#define ROSEHIP_CUDA_CUB_H

#if !__has_include(<hipcub/hipcub.hpp>)
#error "Rosehip's cub/ leads to hipCUB, which is not installed: see docs/libraries.md"
#endif

/* With GNU's extensions, two of rocPRIM's specialisations match the integers of 128 bits. */
#if !defined(HIPCUB_IS_INT128_ENABLED) && !defined(__STRICT_ANSI__)
#define HIPCUB_IS_INT128_ENABLED 0
#endif
#if defined(CUB_STDERR) && !defined(HIPCUB_STDERR)
#define HIPCUB_STDERR
#endif

#include "../detail/hide_cuda.h"
#if __has_include(<hipcub/backend/rocprim/device/device_segmented_radix_sort.hpp>)
#include "../detail/cub_sorts.h"
#endif
#define hipcub cub
#include <hipcub/hipcub.hpp>
#if __has_include(<hipcub/device/device_copy.hpp>)
#include <hipcub/device/device_copy.hpp>
#endif
#undef hipcub
#undef segmented_radix_sort_pairs
#undef segmented_radix_sort_keys
#undef segmented_radix_sort_pairs_desc
#undef segmented_radix_sort_keys_desc
#include "../detail/restore_cuda.h"

namespace hipcub = cub;

/* The release of CUB that hipCUB follows. hipCUB 3.3 does not say. */
#ifdef HIPCUB_CCCL_VERSION
#define CUB_VERSION HIPCUB_CCCL_VERSION
#else
#define CUB_VERSION 200302
#endif
#define CUB_MAJOR_VERSION (CUB_VERSION / 100000)
#define CUB_MINOR_VERSION (CUB_VERSION / 100 % 1000)
#define CUB_SUBMINOR_VERSION (CUB_VERSION % 100)

#define CUB_NS_QUALIFIER ::cub
#define CUB_NAMESPACE_BEGIN                                                                                            \
    namespace cub                                                                                                      \
    {
#define CUB_NAMESPACE_END }
#define CUB_RUNTIME_FUNCTION __host__
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_WARP_THREADS(architecture) CUB_PTX_WARP_THREADS
#define CUB_LOG_WARP_THREADS(architecture) CUB_PTX_LOG_WARP_THREADS
#ifdef __CUDA_ARCH__
#define CUB_PTX_ARCH __CUDA_ARCH__
#else
#define CUB_PTX_ARCH 0
#endif

#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((a) < (b) ? (b) : (a))
#define CUB_QUOTIENT_FLOOR(a, b) ((a) / (b))
#define CUB_QUOTIENT_CEILING(a, b) (((a) + (b) - 1) / (b))
#define CUB_ROUND_DOWN_NEAREST(a, b) (CUB_QUOTIENT_FLOOR(a, b) * (b))
#define CUB_ROUND_UP_NEAREST(a, b) (CUB_QUOTIENT_CEILING(a, b) * (b))

#ifndef CubDebug
#define CubDebug(error) ::cub::Debug((cudaError_t)(error), __FILE__, __LINE__)
#endif
#ifndef CubDebugExit
#define CubDebugExit(error)                                                                                            \
    if (CubDebug(error)) {                                                                                             \
        exit(1);                                                                                                       \
    }
#endif

#endif
