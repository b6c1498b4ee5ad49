#!/bin/bash
# How programs reach CUDA's libraries: from other compilers, and through hipCUB and rocThrust, which are stand-ins here.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu
unset CPATH

nvcc() {
    "$TREE/cuda/bin/nvcc" "$@"
}

test_a_host_compiler_needs_no_search_path() {
    cat >a.c <<'END'
#include <cufftXt.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
int main(void)
{
    int fft, rand, solver;
    if (cufftGetVersion(&fft) || curandGetVersion(&rand) || cusolverGetProperty(MAJOR_VERSION, &solver))
        return 1;
    printf("%d %s %s", fft == CUFFT_VERSION && rand == CURAND_VERSION && solver == CUSOLVER_VER_MAJOR,
           cublasGetStatusName(13), cusparseGetErrorName(9));
}
END
    "$CC" -I"$TREE/cuda/include" a.c -L"$TREE/cuda/lib64" -lcublas_static -lcublasLt -lcufft -lcurand -lcusolver -lcusparse
    equal "$(./a.out)" "1 CUBLAS_STATUS_EXECUTION_FAILED CUSPARSE_STATUS_ZERO_PIVOT"
    # The providers on NVIDIA's GPUs are loaded by such names.
    equal "$(find "$TREE/cuda/lib64" "$TREE/lib" -name 'libcu*.so.*')" ""
}

test_what_is_missing_is_named() {
    printf '#include <cusolverRf.h>\nint main(void) { return !cusolverRfCreate(0); }' >rf.c
    contains "$(nvcc rf.c -lcusolver --run 2>&1)" "cusolverRfCreate"
    [[ ! -e /usr/include/hipcub && ! -e /usr/include/thrust ]] || skip "hipCUB or a Thrust is installed"
    echo '#include <cub/block/block_scan.cuh>' >cub.cpp
    echo '#include <thrust/sort.h>' >thrust.cpp
    refused "hipCUB, which is not installed" nvcc -c cub.cpp
    refused "rocThrust, which is not installed" nvcc -c thrust.cpp
}

# The stand-in's "sort" reverses, which like a pass of a radix sort goes wrong in place.
test_segmented_sorts_work_in_place() {
    mkdir -p amd/hipcub/backend/rocprim/device amd/rocprim/device
    touch amd/hipcub/backend/rocprim/device/device_segmented_radix_sort.hpp
    cat >amd/rocprim/device/device_segmented_radix_sort.hpp <<'END'
#pragma once
namespace rocprim {
template <class T> __global__ void reverse(const T *in, T *out, int n) { for (int i = 0; i < n; i++) out[i] = in[n - 1 - i]; }
template <class K, class V, class... Rest>
hipError_t segmented_radix_sort_pairs(void *room, size_t &bytes, const K *a, K *b, const V *c, V *d, int n, Rest...)
{
    if (!room || bytes < 99)
        return bytes = 99, room ? hipErrorInvalidValue : hipSuccess;
    (void)hipMemset(room, 0, 99);
    reverse<<<1, 1>>>(a, b, n);
    reverse<<<1, 1>>>(c, d, n);
    return hipDeviceSynchronize();
}
}
END
    cat >amd/hipcub/hipcub.hpp <<'END'
#include <rocprim/device/device_segmented_radix_sort.hpp>
namespace hipcub {
template <class K, class V> hipError_t Sort(void *room, size_t &bytes, const K *a, K *b, const V *c, V *d)
{
    return ::rocprim::segmented_radix_sort_pairs(room, bytes, a, b, c, d, 3, 1, 0, 0, 0, 8, (hipStream_t)0, false);
}
}
END
    cat >a.cu <<'END'
#include <cub/cub.cuh>
__managed__ char keys[3] = {1, 2, 3}, room[200];
__managed__ double values[3] = {4, 5, 6};
int main()
{
    size_t bytes, few = 99;
    if (cub::Sort(0, bytes, keys, keys, values, values) || bytes > sizeof room || cub::Sort(room, bytes, keys, keys, values, values))
        return 1;
    printf("%d%d%d %g%g%g ", keys[0], keys[1], keys[2], values[0], values[1], values[2]);
    printf("%s", cudaGetErrorName(cub::Sort(room, few, keys, keys, values, values)));
}
END
    CPATH=amd nvcc a.cu
    equal "$(./a.out)" "321 654 cudaErrorInvalidValue"
}

test_amds_headers_see_hip_and_the_program_cuda() {
    mkdir -p amd/hipcub amd/thrust/system/hip
    cat >amd/is_hip.h <<'END'
#if !defined(__HIP__) || !defined(__HIP_PLATFORM_AMD__) || defined(__CUDACC__) || defined(__CUDA_ARCH__) || defined(N)
#error "not HIP"
#endif
END
    cat >amd/hipcub/hipcub.hpp <<'END'
#include <is_hip.h>
namespace hipcub { template <class T> struct Traits; hipError_t wait(hipStream_t); }
template <class T> __global__ void look_back(volatile T *p)
{
    if (threadIdx.x)
        while (atomicAdd((T *)p + threadIdx.x, 1) < 1000 * threadIdx.x || !p[0]) {}
    p[0] = __builtin_amdgcn_ballot_w32(true);
}
inline char *chip() { static hipDeviceProp_t all; return hipGetDeviceProperties(&all, 0) ? nullptr : all.gcnArchName; }
END
    touch amd/thrust/rocthrust_version.hpp
    cat >amd/thrust/system/hip/error.h <<'END'
#pragma once
#include <is_hip.h>
#define THRUST_DEVICE_SYSTEM_HIP 5
#define THRUST_NAMESPACE_BEGIN namespace thrust {
#define THRUST_NAMESPACE_END }
namespace thrust { namespace hip { const int par = THRUST_DEVICE_SYSTEM; } }
namespace thrust { namespace system { namespace hip {} struct error_category; const error_category &hip_category(); } }
END
    printf '#include <thrust/system/hip/error.h>\n#include <thrust/copy.h>\n' >amd/thrust/sort.h
    printf '#include <is_hip.h>\nTHRUST_NAMESPACE_BEGIN THRUST_NAMESPACE_END\n' >amd/thrust/copy.h
    cat >a.cu <<'END'
#define N 1
#include <thrust/sort.h>
#include <cub/device/device_reduce.cuh>
#include <thrust/copy.h>
#include <thrust/system/cuda/error.h>
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || !__CUDACC__ || !__NVCC__ || !N || CUB_MAJOR_VERSION != 2
#error "not CUDA"
#endif
static_assert(thrust::cuda::par == 5 && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA, "");
namespace cub { template <> struct Traits<int> {}; }
static_assert(__is_same(decltype(cub::wait), cudaError_t(cudaStream_t)), "");
__managed__ unsigned flags[4] = {1};
int main() { look_back<<<1, 4>>>(flags); printf("%d ", cudaDeviceSynchronize()); printf("%s %u", chip(), flags[0]); }
END
    CPATH=amd nvcc a.cu
    equal "$(./a.out)" "0 gfx1030 15"
}

run_cases "$@"
