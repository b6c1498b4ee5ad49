/* Writes a word, or waits for one, in stream order. The driver's own operations take no mask and compare cyclically,
 * so a kernel of one thread does it. */
#include "backend/nvidia/nvidia.h"

/* Follows the conditions of hipStreamWaitValue32, which the kernel knows by their numbers. */
enum { WRITE = 4 };

static const char source[] = ".version 6.3\n"
                             ".target sm_70\n"
                             ".address_size 64\n"
                             ".visible .entry rh_value(.param .u64 address, .param .u64 value, .param .u64 mask,\n"
                             "                         .param .u32 size, .param .u32 action)\n"
                             "{\n"
                             "    .reg .u64 %at, %value, %mask, %word, %bits;\n"
                             "    .reg .u32 %size, %action;\n"
                             "    .reg .pred %wide, %is, %done;\n"
                             "    ld.param.u64 %at, [address];\n"
                             "    ld.param.u64 %value, [value];\n"
                             "    ld.param.u64 %mask, [mask];\n"
                             "    ld.param.u32 %size, [size];\n"
                             "    ld.param.u32 %action, [action];\n"
                             "    setp.eq.u32 %wide, %size, 8;\n"
                             "    setp.ne.u32 %is, %action, 4;\n"
                             "    @%is bra WAIT;\n"
                             "    @%wide st.release.sys.u64 [%at], %value;\n"
                             "    @!%wide st.release.sys.u32 [%at], %value;\n"
                             "    ret;\n"
                             "WAIT:\n"
                             "    @%wide ld.acquire.sys.u64 %word, [%at];\n"
                             "    @!%wide ld.acquire.sys.u32 %word, [%at];\n"
                             "    and.b64 %word, %word, %mask;\n"
                             "    setp.ge.u64 %done, %word, %value;\n"
                             "    setp.eq.u32 %is, %action, 1;\n"
                             "    @%is setp.eq.u64 %done, %word, %value;\n"
                             "    setp.eq.u32 %is, %action, 2;\n"
                             "    and.b64 %bits, %word, %value;\n"
                             "    @%is setp.ne.u64 %done, %bits, 0;\n"
                             "    setp.eq.u32 %is, %action, 3;\n"
                             "    or.b64 %bits, %word, %value;\n"
                             "    and.b64 %bits, %bits, %mask;\n"
                             "    @%is setp.ne.u64 %done, %bits, %mask;\n"
                             "    @%done ret;\n"
                             "    nanosleep.u32 200;\n"
                             "    bra WAIT;\n"
                             "}\n";

static hipError_t load_kernel(struct rh_gpu *gpu, CUfunction *kernel)
{
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&gpu->lock);
    if (!gpu->value_kernel) {
        CUmodule module; /* lasts as long as the context */
        err = RH_CU(ModuleLoadData, &module, source);
        if (err == hipSuccess)
            err = RH_CU(ModuleGetFunction, &gpu->value_kernel, module, "rh_value");
    }
    *kernel = gpu->value_kernel;
    pthread_mutex_unlock(&gpu->lock);
    return err;
}

hipError_t rh_gpu_value(struct rh_gpu *gpu, CUstream stream, const struct rh_value *value, bool write)
{
    CUfunction kernel;
    hipError_t err = load_kernel(gpu, &kernel);
    if (err != hipSuccess)
        return err;
    struct rh_value copy = *value;
    if (write)
        copy.condition = WRITE;
    if (copy.size == 4)
        copy.mask &= UINT32_MAX;
    void *parameters[] = {&copy.address, &copy.value, &copy.mask, &copy.size, &copy.condition};
    CUlaunchConfig config = {.grid = {1, 1, 1}, .block = {1, 1, 1}, .stream = stream};
    return RH_CU(LaunchKernelEx, &config, kernel, parameters, NULL);
}
