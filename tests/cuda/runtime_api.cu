// The runtime API, where it is more than another name for HIP's.
// test-flags: -arch=sm_70
#include <cuda_profiler_api.h>
#include <nv/target>

#include "test.h"

struct CUstream_st;
static_assert(__is_same(cudaStream_t, CUstream_st *) && __is_same(cudaStream_t, hipStream_t), "");
static_assert(__is_same(enum cudaError, hipError_t) && __is_same(cudaDataType, hipDataType), "");

__constant__ int step;

__global__ void __launch_bounds__(64) add(int *values, int more)
{
    NV_DISPATCH_TARGET(NV_PROVIDES_SM_80, (more = 0;), NV_IS_HOST, (more = 0;))
    NV_IF_TARGET(NV_IS_EXACTLY_SM_70, (more += max(step, 0);))
    values[threadIdx.x] += more;
}

TEST(properties_are_those_of_the_compiled_architecture)
{
    struct cudaDeviceProp properties;
    CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
    CHECK_EQ(properties.major * 10 + properties.minor, 70);
    CHECK_EQ(properties.warpSize, 32);
    CHECK_EQ(properties.sharedMemPerBlock, 48 << 10);
    int value;
    CHECK_CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrMaxTexture2DLayeredLayers, 0));
    CHECK_EQ(value, properties.maxTexture2DLayered[2]);
    CHECK_CUDA(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
    CHECK_EQ(value, properties.multiProcessorCount);
    CHECK_CUDA_ERROR(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99), cudaErrorInvalidDevice);
    CHECK_CUDA(cudaRuntimeGetVersion(&value));
    CHECK_EQ(value, CUDART_VERSION);

    cudaFuncAttributes attributes;
    CHECK_CUDA(cudaFuncGetAttributes(&attributes, add));
    CHECK_EQ(attributes.ptxVersion, 70);
    CHECK_EQ(attributes.maxThreadsPerBlock, 64);
    int grid, block;
    CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add));
    CHECK(grid > 0 && block > 0 && block <= 64);
}

__global__ void fetch(cudaTextureObject_t texture, int *values)
{
    values[threadIdx.x] = tex1Dfetch<int>(texture, 63 + threadIdx.x);
}

TEST(a_texture_may_claim_more_than_its_allocation)
{
    int *values, got[2];
    CHECK_CUDA(cudaMalloc(&values, 64 * sizeof *values));
    CHECK_CUDA(cudaMemset(values, 1, 64 * sizeof *values));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {values, cudaCreateChannelDesc<int>(), 1 << 20};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    REQUIRE(!cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    fetch<<<1, 2>>>(texture, values);
    CHECK_CUDA(cudaMemcpy(got, values, sizeof got, cudaMemcpyDeviceToHost));
    CHECK_EQ(got[0], 0x01010101);
    CHECK_EQ(got[1], 0);
    CHECK_CUDA(cudaDestroyTextureObject(texture));
    CHECK_CUDA(cudaFree(values));
}

TEST(errors_have_cudas_codes_and_names)
{
    cudaGetLastError();
    add<<<1, 2048>>>(nullptr, 0);
    CHECK_CUDA(cudaDeviceSynchronize());
    CHECK_CUDA_ERROR(cudaPeekAtLastError(), cudaErrorInvalidConfiguration);
    CHECK_CUDA_ERROR(cudaGetLastError(), cudaErrorInvalidConfiguration);
    CHECK_CUDA(cudaGetLastError());
    add<<<1, 65>>>(nullptr, 0);
    CHECK_CUDA_ERROR(cudaGetLastError(), cudaErrorInvalidValue);
    CHECK_STR(cudaGetErrorName((cudaError_t)2), "cudaErrorMemoryAllocation");
    CHECK_STR(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory");
    CHECK_STR(cudaGetErrorString(cudaErrorInvalidHostPointer), "invalid host pointer");
    CHECK_STR(cudaGetErrorName((cudaError_t)77), "unrecognized error code");
    CHECK_CUDA_ERROR(cudaGraphicsUnregisterResource(nullptr), cudaErrorNotSupported);
    CHECK_CUDA_ERROR(cudaGetLastError(), cudaErrorNotSupported);
}

TEST(launches_and_graphs)
{
    int *values, one = 1, more = 10;
    cudaStream_t stream;
    REQUIRE(CHECK_CUDA(cudaMallocManaged(&values, 4 * sizeof *values)) && CHECK_CUDA(cudaStreamCreate(&stream)));
    CHECK_CUDA(cudaMemcpyToSymbol(step, &one, sizeof one));
    cudaPointerAttributes kind;
    CHECK_CUDA(cudaPointerGetAttributes(&kind, values));
    CHECK_EQ(kind.type, cudaMemoryTypeManaged);

    cudaGraph_t graph;
    cudaGraphNode_t fill, kernel;
    cudaGraphExec_t exec;
    void *arguments[] = {&values, &more};
    cudaMemsetParams hundreds = {values, 0, 100, sizeof *values, 4, 1};
    cudaKernelNodeParams launch = {(void *)add, 1, 4, 0, arguments, nullptr}, kept;
    CHECK_CUDA(cudaGraphCreate(&graph, 0));
    CHECK_CUDA(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &hundreds));
    CHECK_CUDA(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
    CHECK_CUDA(cudaGraphKernelNodeGetParams(kernel, &kept));
    CHECK(kept.func == launch.func && kept.blockDim.x == 4 && kept.gridDim.x == 1);
    CHECK_CUDA(cudaGraphInstantiate(&exec, graph));
    more = 20;
    CHECK_CUDA(cudaGraphKernelNodeSetParams(kernel, &launch));
    cudaGraphExecUpdateResultInfo outcome;
    CHECK_CUDA(cudaGraphExecUpdate(exec, graph, &outcome));
    CHECK_EQ(outcome.result, cudaGraphExecUpdateSuccess);
    CHECK_CUDA(cudaGraphLaunch(exec, stream));

    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {1, 4, 0, stream, &attribute, 1};
    CHECK_CUDA(cudaLaunchKernelEx(&config, add, values, 1000));
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {2, 1, 1};
    CHECK_CUDA_ERROR(cudaLaunchKernelEx(&config, add, values, 1000), cudaErrorNotSupported);
    add<<<1, 4, 0, stream>>>(values, 0);
    CHECK_CUDA(cudaStreamSynchronize(stream));
    CHECK_EQ(values[3], 100 + 21 + 1001 + 1);
    CHECK_CUDA(cudaGraphExecDestroy(exec));
    CHECK_CUDA(cudaGraphDestroy(graph));
    CHECK_CUDA(cudaFree(values));
}

TEST(a_streams_window_is_kept)
{
    cudaStream_t stream;
    cudaStreamAttrValue given = {}, kept = {};
    given.accessPolicyWindow = {&given, 0, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    CHECK_CUDA(cudaStreamCreate(&stream));
    CHECK_CUDA(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &given));
    CHECK_CUDA(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &kept));
    CHECK(kept.accessPolicyWindow.hitRatio == 0.5f && kept.accessPolicyWindow.missProp == cudaAccessPropertyStreaming);
    CHECK_CUDA(cudaStreamDestroy(stream));
    CHECK_CUDA_ERROR(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
}

TEST(a_texture_keeps_its_description)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
    CHECK(format.y == 32 && !format.z && format.f == cudaChannelFormatKindFloat);
    cudaResourceDesc resource = {};
    REQUIRE(CHECK_CUDA(cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(4, 4, 0))));
    cudaTextureDesc sampling = {}, kept;
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t object = 0;
    CHECK_CUDA(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    CHECK_CUDA(cudaGetTextureObjectTextureDesc(&kept, object));
    CHECK_EQ(kept.filterMode, cudaFilterModeLinear);
    CHECK_CUDA(cudaDestroyTextureObject(object));
    CHECK_CUDA(cudaFreeArray(resource.res.array.array));
}
