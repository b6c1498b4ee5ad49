/* The driver API and NVRTC, from C. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include "test.h"

#define CHECK_CU(call) CHECK_EQ(call, CUDA_SUCCESS)

static CUdevice start(void)
{
    CUdevice device = -1;
    CUcontext context;
    CHECK_CU(cuInit(0));
    CHECK_CU(cuDeviceGet(&device, 0));
    CHECK_CU(cuDevicePrimaryCtxRetain(&context, device));
    CHECK_CU(cuCtxSetCurrent(context));
    return device;
}

static const char source[] = "#if !defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__) || defined(__HIP__)\n"
                             "#error not NVRTC\n"
                             "#endif\n"
                             "int twice(int x) { long long y = x; asm(\"mad.lo.s64 %0, %0, %1, %2;\" : \"+l\"(y) : "
                             "\"l\"(2ll) \"n\"(0)); return y; }\n"
                             "template <int N> __global__ void fill(int *out, int more)\n"
                             "{ out[threadIdx.x] = __CUDA_ARCH__ + twice(N) * SCALE + more; }\n";

static void check_kernel(CUmodule module, const char *name)
{
    CUfunction function;
    struct {
        CUdeviceptr out;
        int more;
    } arguments = {0, 1};
    size_t size = sizeof arguments;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    int got[2] = {0};
    REQUIRE(CHECK_CU(cuModuleGetFunction(&function, module, name)));
    CHECK_CU(cuMemAlloc(&arguments.out, sizeof got));
    CHECK_CU(cuLaunchKernel(function, 1, 1, 1, 2, 1, 1, 0, NULL, NULL, extra));
    CHECK_CU(cuMemcpyDtoH(got, arguments.out, sizeof got));
    CHECK_EQ(got[1], 800 + 2 * 3 * 10 + 1);
    CHECK_CU(cuMemFree(arguments.out));
    CHECK_CU(cuModuleUnload(module));
}

TEST(what_stands_for_ptx_is_a_string)
{
    start();
    nvrtcProgram program;
    const char *options[] = {"--gpu-architecture=compute_80", "-D", "SCALE=10", "--fmad=false", "-default-device"},
               *name;
    size_t size;
    char log[4096] = "";
    REQUIRE(CHECK_EQ(nvrtcCreateProgram(&program, source, "fill.cu", 0, NULL, NULL), NVRTC_SUCCESS));
    CHECK_EQ(nvrtcCompileProgram(program, 1, (const char *[]){"--unheard-of"}), NVRTC_ERROR_INVALID_OPTION);
    CHECK_EQ(nvrtcAddNameExpression(program, "fill<3>"), NVRTC_SUCCESS);
    nvrtcResult result = nvrtcCompileProgram(program, 5, options);
    if (!nvrtcGetProgramLogSize(program, &size) && size <= sizeof log)
        nvrtcGetProgramLog(program, log);
    REQUIRE(CHECK_STR(log, "") && CHECK_EQ(result, NVRTC_SUCCESS));
    REQUIRE(CHECK_EQ(nvrtcGetLoweredName(program, "fill<3>", &name), NVRTC_SUCCESS));
    REQUIRE(CHECK_EQ(nvrtcGetPTXSize(program, &size), NVRTC_SUCCESS));
    char *text = malloc(size);
    CHECK_EQ(nvrtcGetPTX(program, text), NVRTC_SUCCESS);
    CHECK_EQ(strlen(text) + 1, size);

    CUmodule module;
    CUlinkState link;
    void *linked;
    if (CHECK_CU(cuModuleLoadData(&module, text)))
        check_kernel(module, name);
    CHECK_CU(cuLinkCreate(0, NULL, NULL, &link));
    CHECK_CU(cuLinkAddData(link, CU_JIT_INPUT_PTX, text, size, NULL, 0, NULL, NULL));
    if (CHECK_CU(cuLinkComplete(link, &linked, &size)) && CHECK_CU(cuModuleLoadData(&module, linked)))
        check_kernel(module, name);
    CHECK_CU(cuLinkDestroy(link));
    text[strlen(text) / 2] = 0;
    CHECK_EQ(cuModuleLoadData(&module, text), CUDA_ERROR_INVALID_IMAGE);
    free(text);
    CHECK_EQ(nvrtcDestroyProgram(&program), NVRTC_SUCCESS);
}

TEST(static_variables_are_found_by_their_plain_names)
{
    start();
    nvrtcProgram program;
    size_t size;
    REQUIRE(!nvrtcCreateProgram(&program,
                                "static __constant__ int table[2] = {1, 2}; static __device__ int more = 3, sum;\n"
                                "extern \"C\" __global__ void add() { sum = table[0] + table[1] + more; }",
                                NULL, 0, NULL, NULL));
    REQUIRE(!nvrtcCompileProgram(program, 0, NULL) && !nvrtcGetPTXSize(program, &size));
    char *text = malloc(size);
    CUmodule module;
    CUfunction function;
    REQUIRE(!nvrtcGetPTX(program, text) && !cuModuleLoadData(&module, text));
    CUdeviceptr table, more, sum;
    REQUIRE(CHECK_CU(cuModuleGetGlobal(&table, &size, module, "table")) && CHECK_EQ(size, 2 * sizeof(int)));
    REQUIRE(CHECK_CU(cuModuleGetGlobal(&more, NULL, module, "more")));
    CHECK_EQ(cuModuleGetGlobal(&sum, NULL, module, "su"), CUDA_ERROR_NOT_FOUND);
    REQUIRE(CHECK_CU(cuModuleGetGlobal(&sum, NULL, module, "sum")));
    int value = 20;
    CHECK_CU(cuMemcpyHtoD(table, &value, sizeof value));
    CHECK_CU(cuMemsetD32(more, 100, 1));
    CHECK_CU(cuModuleGetFunction(&function, module, "add"));
    CHECK_CU(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    CHECK_CU(cuMemcpyDtoH(&value, sum, sizeof value));
    CHECK_EQ(value, 122);
    CHECK_CU(cuModuleUnload(module));
    free(text);
    nvrtcDestroyProgram(&program);
}

TEST(real_ptx_is_refused_and_the_runtime_does_not_hear_of_it)
{
    start();
    CUmodule module;
    const char *name;
    cudaGetLastError();
    CUresult result = cuModuleLoadData(&module, "\n.version 8.0\n.target sm_75\n");
    CHECK_CU(cuGetErrorName(result, &name));
    CHECK_STR(name, "CUDA_ERROR_NO_BINARY_FOR_GPU");
    CHECK_CUDA(cudaGetLastError());
}

TEST(an_array_takes_a_copy)
{
    start();
    CUarray array;
    const int given[2][2] = {{1, 2}, {3, 4}};
    int got[2] = {0};
    REQUIRE(CHECK_CU(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){2, 2, CU_AD_FORMAT_SIGNED_INT32, 1})));
    CHECK_CU(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                         .srcHost = given,
                                         .srcPitch = 8,
                                         .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                         .dstArray = array,
                                         .WidthInBytes = 8,
                                         .Height = 2}));
    CHECK_CU(cuMemcpy3D(&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                                         .srcArray = array,
                                         .srcY = 1,
                                         .dstMemoryType = CU_MEMORYTYPE_HOST,
                                         .dstHost = got,
                                         .dstPitch = 8,
                                         .dstHeight = 1,
                                         .WidthInBytes = 8,
                                         .Height = 1,
                                         .Depth = 1}));
    CHECK(got[0] == 3 && got[1] == 4);
    CHECK_CU(cuArrayDestroy(array));
}

TEST(virtual_memory_is_mapped)
{
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, start()}};
    int supported = 0, got = 0;
    CHECK_CU(cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                                  properties.location.id));
    if (!supported)
        SKIP("the device has no virtual memory");
    size_t size;
    CUdeviceptr address;
    CUmemGenericAllocationHandle memory;
    REQUIRE(CHECK_CU(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)));
    REQUIRE(CHECK_CU(cuMemAddressReserve(&address, size, 0, 0, 0)) &&
            CHECK_CU(cuMemCreate(&memory, size, &properties, 0)));
    CHECK_CU(cuMemMap(address, size, 0, memory, 0));
    CHECK_CU(cuMemRelease(memory));
    CHECK_CU(
        cuMemSetAccess(address, size, &(CUmemAccessDesc){properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1));
    CHECK_CU(cuMemsetD32(address, 7, 1));
    CHECK_CU(cuMemcpyDtoH(&got, address, sizeof got));
    CHECK_EQ(got, 7);
    CHECK_CU(cuMemUnmap(address, size));
    CHECK_CU(cuMemAddressFree(address, size));
}

TEST(attributes_fill_cudas_types)
{
    start();
    CUdeviceptr address;
    size_t size = SIZE_MAX;
    unsigned type = 9, is_managed = ~0u;
    REQUIRE(CHECK_CU(cuMemAllocManaged(&address, 100, CU_MEM_ATTACH_GLOBAL)));
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_RANGE_SIZE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *answers[] = {&size, &type, &is_managed};
    CHECK_CU(cuPointerGetAttributes(3, asked, answers, address));
    CHECK(size == 100 && type == CU_MEMORYTYPE_DEVICE && is_managed == 1);
    CHECK_CU(cuPointerGetAttributes(3, asked, answers, (CUdeviceptr)&size));
    CHECK(!size && !type && !is_managed);
    CHECK_CU(cuMemFree(address));
}

TEST(functions_are_found_by_name)
{
    void *address;
    CUdriverProcAddressQueryResult found;
    CHECK_CU(cuGetProcAddress("cuCtxCreate", &address, 11040, CU_GET_PROC_ADDRESS_DEFAULT, &found));
    CHECK(address == (void *)cuCtxCreate_v3);
    CHECK_CU(cuGetProcAddress("cuUnheardOf", &address, CUDA_VERSION, CU_GET_PROC_ADDRESS_DEFAULT, &found));
    CHECK(!address && found == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}
