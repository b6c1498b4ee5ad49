// What a CUDA source sees of its compiler.
// test-flags: -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_61,code=sm_61
// -gencode=arch=compute_50,code=sm_50
#if defined(__HIP__) || defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__) || defined(__AMDGCN__) ||                  \
    defined(__gfx1030__)
#error "a CUDA program would take its paths for HIP"
#endif

#include "test.h"

static_assert(__NVCC__ && __CUDACC__ && __CUDACC_VER_MAJOR__ == 12 && __CUDA_ARCH_LIST__ == 610, "");

__managed__ int seen[2];

__global__ void look()
{
#ifdef __CUDA_ARCH__
    seen[0] = __CUDA_ARCH__;
#endif
    seen[1] = warpSize;
}

TEST(the_lowest_architecture_is_compiled)
{
    look<<<1, 1>>>();
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(seen[0], 610);
    CHECK_EQ(seen[1], 32);
}
