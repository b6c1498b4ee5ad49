#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <signal.h>

#include "test.h"

#define CHECK_RTC(call) CHECK_RESULT(call, HIPRTC_SUCCESS)
#define CHECK_RESULT(call, expected) CHECK_STR(hiprtcGetErrorString(call), #expected)

struct bytes {
    char *bytes;
    size_t size;
};

static hiprtcProgram create(const char *source)
{
    hiprtcProgram program = NULL;
    CHECK_RTC(hiprtcCreateProgram(&program, source, "my \"kernel\".hip", 0, NULL, NULL));
    return program;
}

static struct bytes get(hiprtcProgram program, hiprtcResult (*get_size)(hiprtcProgram, size_t *),
                        hiprtcResult (*get_bytes)(hiprtcProgram, char *))
{
    struct bytes result = {0};
    CHECK_RTC(get_size(program, &result.size));
    result.bytes = calloc(1, result.size ? result.size : 1);
    CHECK_RTC(get_bytes(program, result.bytes));
    return result;
}

static void check_log(hiprtcProgram program, const char *part)
{
    struct bytes log = get(program, hiprtcGetProgramLogSize, hiprtcGetProgramLog);
    if (*part)
        CHECK_CONTAINS(log.bytes, part);
    else
        CHECK_STR(log.bytes, "");
    CHECK_EQ(log.size, *part ? strlen(log.bytes) + 1 : 0);
    free(log.bytes);
}

/* What one thread of the kernel stores. `variable`, unless NULL, must be in the module too. */
static int run(const void *code, const char *name, const char *variable)
{
    hipModule_t module = NULL;
    hipFunction_t kernel = NULL;
    hipDeviceptr_t address;
    int *out = NULL, value = -1;
    void *arguments[] = {&out};
    CHECK_HIP(hipModuleLoadData(&module, code));
    CHECK_HIP(hipModuleGetFunction(&kernel, module, name));
    if (variable)
        CHECK_HIP(hipModuleGetGlobal(&address, NULL, module, variable));
    CHECK_HIP(hipMalloc((void **)&out, sizeof value));
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    CHECK_HIP(hipMemcpy(&value, out, sizeof value, hipMemcpyDeviceToHost));
    CHECK_HIP(hipFree(out));
    CHECK_HIP(hipModuleUnload(module));
    return value;
}

TEST(headers_options_and_names)
{
    const char *source =
        "#include \"sub/a b.h\"\n#include <../up.h>\n"
        "namespace n { __device__ int caf\xc3\xa9 = 4; }\n"
        "template <int N> __global__ void k(int *out) { *out = N + A + UP + D + sqrtf(n::caf\xc3\xa9); }";
    const char *headers[] = {"#include \"next.h\"", "#define A 10", "#define UP 100"};
    const char *names[] = {"sub/a b.h", "sub/next.h", "../up.h"};
    const char *options[] = {"--gpu-architecture=gfx1030", "-D", "D=1000", "--std=c++20"};
    const char *kernel = NULL, *variable = NULL;
    hiprtcProgram program;
    REQUIRE(CHECK_RTC(hiprtcCreateProgram(&program, source, NULL, 3, headers, names)));
    CHECK_RTC(hiprtcAddNameExpression(program, "k<1 + 2>"));
    CHECK_RTC(hiprtcAddNameExpression(program, "&n::caf\xc3\xa9"));
    CHECK_RESULT(hiprtcGetLoweredName(program, "k<1 + 2>", &kernel), HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    CHECK_RTC(hiprtcCompileProgram(program, 4, options));
    check_log(program, "");
    CHECK_RESULT(hiprtcAddNameExpression(program, "k<4>"), HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    CHECK_RESULT(hiprtcGetLoweredName(program, "k<4>", &kernel), HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    CHECK_RTC(hiprtcGetLoweredName(program, "k<1 + 2>", &kernel));
    CHECK_RTC(hiprtcGetLoweredName(program, "&n::caf\xc3\xa9", &variable));
    CHECK_STR(kernel, "_Z1kILi3EEvPi");
    struct bytes code = get(program, hiprtcGetCodeSize, hiprtcGetCode);
    CHECK_EQ(run(code.bytes, kernel, variable), 1115);

    /* The same bytes again, so that the code cache serves. A program that ignores SIGCHLD can compile too. */
    signal(SIGCHLD, SIG_IGN);
    CHECK_RTC(hiprtcCompileProgram(program, 4, options));
    signal(SIGCHLD, SIG_DFL);
    struct bytes again = get(program, hiprtcGetCodeSize, hiprtcGetCode);
    CHECK(again.size == code.size && !memcmp(again.bytes, code.bytes, code.size));
    free(again.bytes);
    free(code.bytes);
    CHECK_RTC(hiprtcDestroyProgram(&program));
}

TEST(halves_complex_numbers_and_constants_need_no_header)
{
    hiprtcProgram program = create("typedef long long int64_t; typedef unsigned uint32_t;\n"
                                   "using __hip_internal::int64_t; using __hip_internal::int32_t;\n"
                                   "extern \"C\" __global__ void k(int *out) {\n"
                                   "    ptrdiff_t sum = float(__half(1) + __half(2)) + float(hip_bfloat16(10.0f));\n"
                                   "    sum += hipCabsf(make_hipFloatComplex(300, 400)) + int(HIP_PI_F) * 1000;\n"
                                   "    *out = sum + hipFilterModeLinear + cooperative_groups::this_grid().size();\n"
                                   "}");
    CHECK_RTC(hiprtcCompileProgram(program, 2, (const char *[]){"-DT=float", "-DN=4"}));
    check_log(program, "");
    struct bytes code = get(program, hiprtcGetCodeSize, hiprtcGetCode);
    CHECK_EQ(run(code.bytes, "k", NULL), 3515);
    free(code.bytes);
    CHECK_RTC(hiprtcDestroyProgram(&program));
}

/* That of the stored objects. On an AMD GPU the default is its own, which can run any assembly. */
#define OTHER_CHIP "--gpu-architecture=gfx1030"

TEST(errors_are_logged)
{
    size_t size;
    hiprtcProgram program = create("\n__global__ void k(int *out) { BODY; }");
    CHECK_RESULT(hiprtcCompileProgram(program, 0, NULL), HIPRTC_ERROR_COMPILATION);
    check_log(program, "my \"kernel\".hip:2:31: error: use of undeclared identifier 'BODY'");
    CHECK_RESULT(hiprtcGetCodeSize(program, &size), HIPRTC_ERROR_INVALID_PROGRAM);
    CHECK_RESULT(hiprtcCompileProgram(program, 2, (const char *[]){"-DBODY=asm(\"s_trap 2\")", OTHER_CHIP}),
                 HIPRTC_ERROR_COMPILATION);
    check_log(program, "'s_trap 2' is not supported");
    CHECK_RESULT(hiprtcCompileProgram(program, 1, (const char *[]){"-I"}), HIPRTC_ERROR_INVALID_OPTION);
    CHECK_RTC(hiprtcCompileProgram(program, 1, (const char *[]){"-DBODY=*out = 1 / 0"}));
    check_log(program, "warning: division by zero");
    CHECK_RTC(hiprtcDestroyProgram(&program));
}

TEST(bad_arguments)
{
    hiprtcProgram program = create(""), stale = program;
    hiprtcLinkState link;
    size_t size;
    CHECK_RESULT(hiprtcCreateProgram(&program, NULL, NULL, 0, NULL, NULL), HIPRTC_ERROR_INVALID_INPUT);
    CHECK_RESULT(hiprtcCreateProgram(&program, "", NULL, 1, NULL, NULL), HIPRTC_ERROR_INVALID_INPUT);
    CHECK_RESULT(hiprtcCompileProgram(program, -1, NULL), HIPRTC_ERROR_INVALID_INPUT);
    CHECK_RESULT(hiprtcGetCodeSize(program, NULL), HIPRTC_ERROR_INVALID_INPUT);
    CHECK_RTC(hiprtcDestroyProgram(&program));
    CHECK_RESULT(hiprtcGetProgramLogSize(stale, &size), HIPRTC_ERROR_INVALID_PROGRAM);
    CHECK_RESULT(hiprtcDestroyProgram(&stale), HIPRTC_ERROR_INVALID_PROGRAM);

    REQUIRE(CHECK_RTC(hiprtcLinkCreate(0, NULL, NULL, &link)));
    CHECK_RESULT(hiprtcLinkAddData(link, hipJitInputPtx, "x", 1, "", 0, NULL, NULL), HIPRTC_ERROR_INVALID_INPUT);
    CHECK_RESULT(hiprtcLinkAddData(link, hipJitInputLLVMBitcode, "x", 1, "text", 0, NULL, NULL),
                 HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
    CHECK_RTC(hiprtcLinkDestroy(link));
    CHECK_RESULT(hiprtcLinkDestroy(link), HIPRTC_ERROR_INVALID_INPUT);
}

static struct bytes make_bitcode(const char *source)
{
    hiprtcProgram program = create(source);
    CHECK_RTC(hiprtcCompileProgram(program, 2, (const char *[]){"-fgpu-rdc", OTHER_CHIP}));
    struct bytes bitcode = get(program, hiprtcGetBitcodeSize, hiprtcGetBitcode);
    CHECK_RTC(hiprtcDestroyProgram(&program));
    return bitcode;
}

TEST(linking)
{
    struct bytes caller = make_bitcode("__device__ int far(); extern __device__ int table[];\n"
                                       "extern \"C\" __global__ void k(int *out) { *out = far() + table[3]; }");
    struct bytes callee = make_bitcode("__device__ int far() { return 38; }");
    const char *object = TEST_SOURCE_DIR "/stored/format1.o"; /* it defines `table` */
    char log[200];
    hipJitOption options[] = {hipJitOptionErrorLogBuffer, hipJitOptionErrorLogBufferSizeBytes};
    void *values[] = {log, (void *)sizeof log}, *code = NULL;
    size_t size;

    hiprtcLinkState link = NULL;
    CHECK_RTC(hiprtcLinkCreate(2, options, values, &link));
    CHECK_RTC(hiprtcLinkAddData(link, hipJitInputLLVMBitcode, caller.bytes, caller.size, NULL, 0, NULL, NULL));
    CHECK_RTC(hiprtcLinkAddFile(link, hipJitInputLLVMBundledBitcode, object, 0, NULL, NULL));
    CHECK_RESULT(hiprtcLinkComplete(link, &code, &size), HIPRTC_ERROR_LINKING);
    CHECK_CONTAINS(log, "'far()' is not defined");
    CHECK_RTC(hiprtcLinkAddData(link, hipJitInputLLVMBitcode, callee.bytes, callee.size, NULL, 0, NULL, NULL));
    CHECK_RTC(hiprtcLinkComplete(link, &code, &size));
    CHECK_EQ(run(code, "k", "bias"), 42);
    CHECK_RTC(hiprtcLinkDestroy(link));

    hipLinkState_t state = NULL;
    CHECK_HIP(hipLinkCreate(0, NULL, NULL, &state));
    CHECK_HIP(hipLinkAddData(state, hipJitInputLLVMBitcode, caller.bytes, caller.size, NULL, 0, NULL, NULL));
    CHECK_HIP(hipLinkAddData(state, hipJitInputLLVMBitcode, callee.bytes, callee.size, NULL, 0, NULL, NULL));
    CHECK_ERROR(hipLinkAddFile(state, hipJitInputSpirv, object, 0, NULL, NULL), hipErrorNotSupported);
    CHECK_HIP(hipLinkAddFile(state, hipJitInputLLVMBundledBitcode, object, 0, NULL, NULL));
    CHECK_HIP(hipLinkComplete(state, &code, &size));
    CHECK_EQ(run(code, "k", NULL), 42);
    CHECK_HIP(hipLinkDestroy(state));
    CHECK_ERROR(hipLinkDestroy(state), hipErrorInvalidValue);
    free(caller.bytes);
    free(callee.bytes);
}
