#include "toolchain/clang.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/request.h"
#include "format/cuda.h"
#include "toolchain/process.h"
#include "util/file.h"
#include "util/tree.h"

#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)
#define MAJOR TEXT(RH_LLVM_MAJOR)

static char *find_program(const char **reason)
{
    static const char *const places[] = {RH_CLANG_PATH, "clang-" MAJOR, "/usr/lib/llvm-" MAJOR "/bin/clang", "clang"};
    const char *chosen = getenv("ROSEHIP_CLANG");
    if (chosen && *chosen) {
        *reason = "ROSEHIP_CLANG does not name a program";
        return rh_process_find(chosen);
    }
    *reason = "cannot find clang " MAJOR ": install it (Debian's package is clang-" MAJOR "), or set ROSEHIP_CLANG";
    char *path = NULL;
    for (size_t i = 0; i < RH_COUNT(places) && !path; i++)
        path = rh_process_find(places[i]);
    return path;
}

char *rh_clang_find_tool(const char *name)
{
    char *clang = find_program(&(const char *){0}), *real = clang ? realpath(clang, NULL) : NULL, *path = NULL;
    char *places[] = {real ? rh_format("%.*s/%s", (int)(strrchr(real, '/') - real), real, name) : NULL,
                      rh_format("%s-" MAJOR, name)};
    for (size_t i = 0; i < RH_COUNT(places); i++) {
        path = path || !places[i] ? path : rh_process_find(places[i]);
        free(places[i]);
    }
    free(real);
    free(clang);
    return path;
}

static char *usual_resources(const char *program)
{
    char *real = realpath(program, NULL);
    char *resources = real ? rh_format("%.*s/../lib/clang/" MAJOR, (int)(strrchr(real, '/') - real), real) : NULL;
    char *tidy = resources ? realpath(resources, NULL) : NULL;
    free(resources);
    free(real);
    return tidy;
}

/* For a wrapper script or an unusual layout. It costs a run of clang. */
static char *ask_for_resources(const char *program)
{
    struct rh_words command = {0};
    struct rh_buffer answer = {0};
    char *scratch = rh_scratch_create(), *file = scratch ? rh_format("%s/answer", scratch) : NULL;
    RH_WORDS_ADD(&command, program, "-print-resource-dir");
    if (file && !rh_process_run(&command, file, file) && rh_file_read(file, 1 << 16, &answer))
        answer.bytes[strcspn(answer.bytes, "\n")] = 0;
    else
        rh_buffer_finish(&answer);
    rh_words_finish(&command);
    free(file);
    rh_scratch_destroy(scratch);
    return answer.bytes;
}

bool rh_clang_init(struct rh_clang *clang, const char **reason)
{
    *clang = (struct rh_clang){.path = find_program(reason)};
    if (!clang->path)
        return false;
    if (!(clang->resources = usual_resources(clang->path)))
        clang->resources = ask_for_resources(clang->path);
    const char *version = clang->resources ? strrchr(clang->resources, '/') : NULL;
    *reason = "the clang that was found is not clang " MAJOR ": install that version, or name it in ROSEHIP_CLANG";
    return version && rh_word_matches(version + 1, MAJOR " " MAJOR ".*");
}

void rh_clang_finish(struct rh_clang *clang)
{
    free(clang->path);
    free(clang->resources);
    *clang = (struct rh_clang){0};
}

void rh_clang_begin(const struct rh_clang *clang, struct rh_words *command)
{
    /* Every step gets nearly all of the user's arguments, and uses those that concern it. */
    RH_WORDS_ADD(command, clang->path, "--driver-mode=g++", "-Qunused-arguments");
}

void rh_clang_add_hip(const struct rh_clang *clang, const struct rh_chip *chip, bool wide, bool prelude,
                      struct rh_words *command)
{
    rh_words_printf(command, "--offload-arch=%s", chip->name);
    RH_WORDS_ADD(command, "-nogpulib", "-nogpuinc", "-fdeclspec");
    /* ROCm 6's clang accepted this slip, and its libraries have it. */
    rh_words_add(command, "-Wno-error=missing-template-arg-list-after-template-kw");
    /* Clang defines these for chips without texture units, and programs then leave out code that works here. */
    RH_WORDS_ADD(command, "-U__HIP_NO_IMAGE_SUPPORT", "-U__HIP_NO_IMAGE_SUPPORT__");
    unsigned wavefront_size = wide ? 64 : chip->warp_size;
    rh_words_printf(command, "-D__AMDGCN_WAVEFRONT_SIZE=%u", wavefront_size);
    rh_words_printf(command, "-D__AMDGCN_WAVEFRONT_SIZE__=%u", wavefront_size);
    if (wavefront_size > chip->warp_size)
        rh_words_add(command, "-mwavefrontsize64");
    if (!prelude)
        return;
    rh_words_printf(command, "-isystem%s/include/cuda_wrappers", clang->resources);
    RH_WORDS_ADD(command, "-include", "hip/detail/prelude.h");
}

/* To clang it is HIP still, so that both make the same bitcode. hip/detail/enter_hip.h has the macros that this hides.
 */
void rh_clang_add_cuda(unsigned architecture, bool is_device, struct rh_words *command)
{
    RH_WORDS_ADD(command, "-U__HIP__", "-U__HIPCC__", "-U__HIP_DEVICE_COMPILE__", "-U__AMDGCN__", "-U__AMDGPU__",
                 "-U__AMD__", "-U__AMDGCN_WAVEFRONT_SIZE", "-U__AMDGCN_WAVEFRONT_SIZE__", "-U__gfx1030__",
                 "-U__GFX10__");
    RH_WORDS_ADD(command, "-D__ROSEHIP_NVCC__=1", RH_CLANG_CONSTANT_WARP_SIZE, "-D__CUDACC__=1",
                 "-D__CUDACC_EXTENDED_LAMBDA__=1", "-D__CUDACC_RELAXED_CONSTEXPR__=1");
    rh_words_printf(command, "-D__CUDA_ARCH_LIST__=%u0", architecture);
    if (is_device) {
        rh_words_printf(command, "-D__CUDA_ARCH__=%u0", architecture);
        RH_WORDS_ADD(command, "-Xclang", "-default-function-attr", "-Xclang");
        rh_words_printf(command, RH_CUDA_ATTRIBUTE "=%u", architecture);
    }
    RH_WORDS_ADD(command, "-include", "cuda_runtime.h");
}

/* nvcc and gcc, for which such programs were written, take what the flags allow with a warning or none. */
void rh_clang_add_cuda_headers(struct rh_words *command)
{
    RH_WORDS_ADD(command, "-D__NVCC__=1", "-D__CUDACC_VER_MAJOR__=" TEXT(RH_CUDA_MAJOR),
                 "-D__CUDACC_VER_MINOR__=" TEXT(RH_CUDA_MINOR), "-D__CUDACC_VER_BUILD__=0",
                 "-D__CUDA_API_VER_MAJOR__=" TEXT(RH_CUDA_MAJOR), "-D__CUDA_API_VER_MINOR__=" TEXT(RH_CUDA_MINOR));
    RH_WORDS_ADD(command, "-Wno-unknown-warning-option", "-Wno-c++11-narrowing", "-Wno-register",
                 "-Wno-vla-cxx-extension", "-Wno-reserved-user-defined-literal", "-Wno-invalid-constexpr",
                 "-Wno-error=non-pod-varargs", "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
                 "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types", "-Wno-pass-failed");
    rh_words_printf(command, "-I%s/cuda/include/detail/first", rh_tree_root());
    rh_words_printf(command, "-isystem%s/cuda/include", rh_tree_root());
}

void rh_clang_add_headers(struct rh_words *command)
{
    /* Naming /usr/include again would move it ahead of the C++ library, which then cannot find the C library. */
    if (strcmp(rh_tree_root(), "/usr") != 0)
        rh_words_printf(command, "-isystem%s/include", rh_tree_root());
    rh_words_printf(command, "-idirafter%s/include/hip/compat", rh_tree_root());
}

/* AMD's long double is a double. Here it has the host's size and format, and the limits of the double that kernels
 * compute it as. */
static void add_long_double(struct rh_words *command)
{
    static const char *const limits[] = {"DECIMAL_DIG", "DENORM_MIN", "DIG",     "EPSILON",    "MANT_DIG", "MAX",
                                         "MAX_10_EXP",  "MAX_EXP",    "MIN_EXP", "MIN_10_EXP", "MIN",      "NORM_MAX"};
    static const char *const reals = "DENORM_MIN EPSILON MAX MIN NORM_MAX";
    RH_WORDS_ADD(command, "-Xclang", "-mlong-double-80");
    for (size_t i = 0; i < RH_COUNT(limits); i++) {
        rh_words_printf(command, "-U__LDBL_%s__", limits[i]);
        rh_words_printf(
            command, rh_word_matches(limits[i], reals) ? "-D__LDBL_%s__=(__DBL_%s__*1.0L)" : "-D__LDBL_%s__=__DBL_%s__",
            limits[i], limits[i]);
    }
}

void rh_clang_add_device_pass(bool allows_native, struct rh_words *command)
{
    if (allows_native)
        RH_WORDS_ADD(command, "-Xclang", "-default-function-attr", "-Xclang", RH_NATIVE_ALLOWED);
    if (LDBL_MANT_DIG == 64)
        add_long_double(command);
    RH_WORDS_ADD(command, "--cuda-device-only", "--no-gpu-bundle-output", "-emit-llvm", "-Xclang",
                 "-disable-llvm-passes");
}

bool rh_clang_ignores(const char *flag, const char *value)
{
    if (value && !strcmp(flag, "-mllvm"))
        return rh_word_matches(value, "-amdgpu* --amdgpu* -enable-amdgpu* --enable-amdgpu*");
    return rh_word_matches(
        flag, "--rocm-path* --hip-path* --hip-version=* --rocm-device-lib-path* --hip-device-lib* --hip-link "
              "--offload-compress* --no-offload-compress --offload-new-driver --no-offload-new-driver --offload-jobs* "
              "--gpu-bundle-output --no-gpu-bundle-output -nogpulib --no-offloadlib -mcode-object-version=* -mcumode "
              "-mno-cumode -mxnack -mno-xnack -msram-ecc -mno-sram-ecc -mtgsplit -mno-tgsplit -mamdgpu-* -mno-amdgpu-* "
              "-amdgpu-* -mprintf-kind=* -parallel-jobs=* -fgpu-sanitize -fno-gpu-sanitize -famd-opt -fno-amd-opt "
              "-foffload-lto* -fno-offload-lto -use-staticlib -use-sharedlib -Xoffload-linker* "
              "-Xcuda-ptxas -fhip-emit-relocatable");
}

bool rh_clang_wants_constant_warp_size(const char *errors)
{
    return errors && strstr(errors, "hip/detail/warp_size.h:");
}

bool rh_clang_takes_value(const char *flag)
{
    return rh_word_matches(
        flag,
        "-o --output -x -I -D -U -L -l -A -B -F -T -e -u -z -include --include -imacros -include-pch -isystem "
        "-isystem-after -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -cxx-isystem "
        "-ivfsoverlay --include-directory --define-macro --undefine-macro --library-directory -MF -MT -MQ -MJ "
        "-Xclang -Xlinker -Xassembler -Xpreprocessor -Xanalyzer -Xarch_* -Xopenmp-target* -Xoffload-linker* "
        "-Xcuda-ptxas -mllvm -target --sysroot -rpath --param --std --config -dumpdir --serialize-diagnostics "
        "--offload-arch --no-offload-arch --cuda-gpu-arch --gpu-architecture --amdgpu-target --rocm-path --hip-path");
}
