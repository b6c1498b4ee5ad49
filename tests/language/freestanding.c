/* Every header of the kernel language compiles under hiprtc, which has no standard library. */
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include "test.h"

static const char source[] =
    "#include <hip/hip_bfloat16.h>\n"
    "#include <hip/hip_complex.h>\n"
    "#include <hip/hip_cooperative_groups.h>\n"
    "#include <hip/hip_fp8.h>\n"
    "#include <hip/hip_math_constants.h>\n"
    "typedef unsigned long long uint64_t;\n"
    "extern \"C\" __global__ void all(float *out, hipTextureObject_t texture) {\n"
    "    assert(out);\n"
    "    auto tile = cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block());\n"
    "    half sum = half(tile.shfl(threadIdx.x, 3)) + half(__hip_fp8_e4m3(HIP_PI_F));\n"
    "    float rest = hip_bfloat16(hipCabsf(make_hipComplex(3, 4))) + (texture ? tex1D<float>(texture, 0) : 0.0f);\n"
    "    atomicAdd(out, float(sum) + rest);\n"
    "}\n";

TEST(headers_need_no_library)
{
    static char code[1 << 20];
    hiprtcProgram program;
    size_t size = 0;
    REQUIRE(hiprtcCreateProgram(&program, source, "all.hip", 0, NULL, NULL) == HIPRTC_SUCCESS);
    hiprtcResult result = hiprtcCompileProgram(program, 0, NULL);
    REQUIRE(hiprtcGetProgramLogSize(program, &size) == HIPRTC_SUCCESS && size < sizeof code);
    hiprtcGetProgramLog(program, code);
    REQUIRE(CHECK_THAT(result == HIPRTC_SUCCESS, "%s", code));
    REQUIRE(hiprtcGetCodeSize(program, &size) == HIPRTC_SUCCESS && size < sizeof code);
    hiprtcGetCode(program, code);
    hiprtcDestroyProgram(&program);

    hipModule_t module;
    hipFunction_t function;
    float *out;
    hipTextureObject_t texture = NULL;
    void *arguments[] = {(void *)&out, (void *)&texture};
    REQUIRE(CHECK_HIP(hipHostMalloc((void **)&out, sizeof *out, 0)));
    *out = 0;
    REQUIRE(CHECK_HIP(hipModuleLoadData(&module, code)) && CHECK_HIP(hipModuleGetFunction(&function, module, "all")));
    CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*out, 4 * (3 + 3.25 + 5));
}
