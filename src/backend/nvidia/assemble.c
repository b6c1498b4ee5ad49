/* Has the driver make machine code of a kernel's PTX, without waiting for the GPU.
 *
 * Only its linker hands machine code over, and that compiles each function apart. Around a call, even one to the slow
 * path of a division, this takes up to twenty more registers. So a kernel with calls stays PTX: it is compiled whole as
 * a library, which leaves the result in the driver's own cache for the module that is loaded later. */
#include <stdlib.h>
#include <string.h>

#include "abi/ptx.h"
#include "backend/nvidia/nvidia.h"
#include "util/log.h"

enum { LOG_SIZE = 4096, HIGHEST_LEVEL = 4, FRAME_ALIGNMENT = 16 };

struct assembly {
    struct rh_gpu *gpu;
    const char *name;
    struct rh_code *code;
    bool must_fit, refused; /* `code` stays as it is if it must not spill and does */
    char errors[LOG_SIZE], report[LOG_SIZE];
};

static hipError_t keep_cubin(CUlinkState link, struct rh_code *code)
{
    void *cubin;
    size_t size;
    hipError_t err = RH_CU(LinkComplete, link, &cubin, &size);
    if (err != hipSuccess)
        return err;
    void *bytes = malloc(size);
    if (!bytes)
        return hipErrorOutOfMemory;
    free(code->bytes);
    code->bytes = memcpy(bytes, cubin, size);
    code->size = size;
    return hipSuccess;
}

/* The assembler reports on each function with a line that holds "N bytes spill stores". Silence proves nothing. */
static bool may_spill(const char *report)
{
    static const char none[] = " 0 bytes spill stores", any[] = " bytes spill stores";
    const char *line = strstr(report, any);
    for (const char *at = line; at; at = strstr(at + 1, any))
        if (at - report < 2 || strncmp(at - 2, none, strlen(none)) != 0)
            return true;
    return !line;
}

static hipError_t link_kernel(struct assembly *a, unsigned count, int *options, void **values)
{
    CUlinkState link;
    hipError_t err = RH_CU(LinkCreate, count, options, values, &link);
    if (err != hipSuccess)
        return err;
    err = RH_CU(LinkAddData, link, CU_JIT_INPUT_PTX, a->code->bytes, a->code->size, a->name, 0, NULL, NULL);
    a->refused = err == hipSuccess && a->must_fit && may_spill(a->report);
    if (err == hipSuccess && !a->refused)
        err = keep_cubin(link, a->code);
    rh_cuda.LinkDestroy(link);
    return err;
}

/* The sum of the frames, each declared as `__local_depot0[size]`. */
static size_t declared_locals(const char *ptx)
{
    size_t sum = 0;
    for (const char *at = ptx; (at = strstr(at, "__local_depot")); at++) {
        const char *end = at + strcspn(at, "[;");
        sum += *end == '[' ? rh_align_up(strtoull(end + 1, NULL, 10), FRAME_ALIGNMENT) : 0;
    }
    return sum;
}

/* There is no report on what the driver finds in its cache, so spills are told from the size of the stack. */
static hipError_t compile_whole(struct assembly *a, unsigned count, int *options, void **values)
{
    CUlibrary library;
    hipError_t err = RH_CU(LibraryLoadData, &library, a->code->bytes, options, values, count, NULL, NULL, 0);
    if (err != hipSuccess)
        return err;
    CUkernel kernel;
    int locals = 0;
    err = RH_CU(LibraryGetKernel, &kernel, library, rh_ptx_entry_name(a->name));
    if (err == hipSuccess)
        err = RH_CU(KernelGetAttribute, &locals, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel, a->gpu->device);
    a->refused = a->must_fit && (size_t)locals > declared_locals(a->code->bytes);
    rh_cuda.LibraryUnload(library);
    return err;
}

static bool has_calls(const char *ptx)
{
    static const char *const instructions[] = {"\tcall",    "\tdiv.r",   "\trcp.r",   "\tsqrt.r", "\trsqrt.approx.f64",
                                               "\tdiv.s64", "\tdiv.u64", "\trem.s64", "\trem.u64"};
    for (size_t i = 0; i < RH_COUNT(instructions); i++)
        if (strstr(ptx, instructions[i]))
            return true;
    return false;
}

/* Where the driver loads libraries eagerly, it waits for the GPU over each. */
static hipError_t try_whole(struct assembly *a, unsigned count, int *options, void **values)
{
    int mode = CU_MODULE_LAZY_LOADING;
    rh_cuda.ModuleGetLoadingMode(&mode);
    if (mode == CU_MODULE_LAZY_LOADING)
        return compile_whole(a, count, options, values);
    hipError_t err = hipErrorNotReady;
    pthread_mutex_lock(&a->gpu->loading);
    if (!a->gpu->spare_users && rh_gpu_begin_quiet(a->gpu)) {
        err = compile_whole(a, count, options, values);
        rh_gpu_end_quiet(a->gpu);
    }
    pthread_mutex_unlock(&a->gpu->loading);
    return err;
}

static hipError_t assemble(struct assembly *a)
{
    /* At any level above 0, driver 580 takes some divergent branches of recursive code for uniform. */
    bool recurses = a->code->info.recurses;
    int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                     CU_JIT_INFO_LOG_BUFFER,  CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                     CU_JIT_LOG_VERBOSE,      CU_JIT_OPTIMIZATION_LEVEL};
    void *values[] = {a->errors, (void *)(LOG_SIZE - 1),
                      a->report, (void *)(LOG_SIZE - 1),
                      (void *)1, (void *)(uintptr_t)(recurses ? 0 : HIGHEST_LEVEL)};
    /* The driver's cache must be asked with the options of a plain load. */
    hipError_t err = has_calls(a->code->bytes) && !recurses ? try_whole(a, RH_COUNT(options) - 1, options, values)
                                                            : hipErrorNotReady;
    if (err == hipErrorNotReady)
        err = link_kernel(a, RH_COUNT(options), options, values);
    rh_log("nvidia", "%s: %s", a->name, *a->report ? a->report : "the assembler made no report");
    if (err != hipSuccess && *a->errors)
        rh_log_error("the NVIDIA driver cannot assemble the kernel %s: %s", a->name, a->errors);
    return err;
}

hipError_t rh_nvidia_assemble(struct rh_hardware *hardware, const char *name, struct rh_code *code)
{
    RH_DEFAULT_ARITHMETIC();
    char *guess = strstr(code->bytes, RH_PTX_REGISTER_GUESS);
    struct assembly first = {.gpu = rh_gpu_of(hardware), .name = name, .code = code, .must_fit = guess};
    hipError_t err = rh_gpu_enter(first.gpu);
    if (err != hipSuccess || (err = assemble(&first)) != hipSuccess || !first.refused)
        return err;
    memset(guess, ' ', strcspn(guess, "\n"));
    return assemble(&(struct assembly){.gpu = first.gpu, .name = name, .code = code});
}
