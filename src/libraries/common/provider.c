#include "libraries/common/provider.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system/float_modes.h"
#include "util/buffer.h"
#include "util/log.h"

enum { CUDA_13 = 13000 };

static const struct description {
    const char *title, *variable;
    const char *files[2]; /* the newer first; that of an NVIDIA library needs the driver of CUDA 13 */
    const char *packages;
} descriptions[RH_PROVIDER_COUNT] = {
    [RH_OPENBLAS] = {"OpenBLAS",
                     "ROSEHIP_OPENBLAS",
                     {"libopenblas.so.0", RH_OPENBLAS_PATH},
                     "libopenblas0 with apt, or libopenblas from conda-forge"},
    [RH_CUDA_DRIVER] = {"NVIDIA's driver", NULL, {"libcuda.so.1"}, "it"},
    [RH_CUBLAS] = {"cuBLAS",
                   "ROSEHIP_CUBLAS",
                   {"libcublas.so.13", "libcublas.so.12"},
                   "the CUDA toolkit, or libcublas from conda-forge"},
    [RH_CUSOLVER] = {"cuSOLVER",
                     "ROSEHIP_CUSOLVER",
                     {"libcusolver.so.12", "libcusolver.so.11"},
                     "the CUDA toolkit, or libcusolver from conda-forge"},
    [RH_CUFFT] = {"cuFFT",
                  "ROSEHIP_CUFFT",
                  {"libcufft.so.12", "libcufft.so.11"},
                  "the CUDA toolkit, or libcufft from conda-forge"},
};

static void *_Atomic libraries[RH_PROVIDER_COUNT];

static void *open_below(const char *root, const char *file)
{
    static const char *const folders[] = {"lib64", "lib"};
    void *library = NULL;
    for (size_t i = 0; root && *root && !library && i < RH_COUNT(folders); i++) {
        char *path = rh_format("%s/%s/%s", root, folders[i], file);
        library = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
        free(path);
    }
    return library;
}

static void *search(const char *file, bool in_toolkits)
{
    const char *roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"), "/usr/local/cuda",
                           "/opt/cuda"};
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; in_toolkits && !library && i < RH_COUNT(roots); i++)
        library = open_below(roots[i], file);
    return library;
}

static void *load(enum rh_provider provider, const char *caller)
{
    const struct description *wanted = &descriptions[provider];
    const char *chosen = wanted->variable ? getenv(wanted->variable) : NULL;
    void *library = NULL;
    if (chosen && *chosen) {
        if (!(library = dlopen(chosen, RTLD_NOW | RTLD_LOCAL)))
            rh_log_error("%s needs %s, but %s names nothing that loads (%s). Install %s", caller, wanted->title,
                         wanted->variable, dlerror(), wanted->packages);
        return library;
    }
    bool is_nvidias = provider > RH_CUDA_DRIVER;
    int driver = CUDA_13;
    if (is_nvidias)
        RH_CALL(RH_CUDA_DRIVER, "cuDriverGetVersion", RH_WORD(&driver));
    for (size_t i = driver < CUDA_13; !library && i < RH_COUNT(wanted->files) && wanted->files[i]; i++)
        library = search(wanted->files[i], is_nvidias);
    if (!library)
        rh_log_error("%s needs %s on this device, and %s is not there. Install %s", caller, wanted->title,
                     wanted->files[driver < CUDA_13], wanted->packages);
    return library;
}

/* Two threads may both load it, and get the same one. The threads that it starts inherit this one's modes. */
enum rh_status rh_provider_open(enum rh_provider provider, const char *caller)
{
    if (libraries[provider])
        return RH_OK;
    if (provider > RH_CUDA_DRIVER && rh_provider_open(RH_CUDA_DRIVER, caller))
        return RH_NO_PROVIDER;
    rh_float_modes modes = rh_float_modes_reset();
    void *library = load(provider, caller);
    rh_float_modes_restore(&modes);
    if (library)
        libraries[provider] = library;
    return library ? RH_OK : RH_NO_PROVIDER;
}

void *rh_provider_find(enum rh_provider provider, void *_Atomic *slot, const char *format, ...)
{
    static char absent;
    void *function = *slot;
    if (!function) {
        char names[128], *rest = names;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(names, sizeof names, format, arguments);
        va_end(arguments);
        while (rest && !function)
            function = dlsym(libraries[provider], strsep(&rest, " "));
        *slot = function = function ? function : &absent;
    }
    return function == &absent ? NULL : function;
}

/* On both x86-64 and AArch64 each such argument takes one word, and a function ignores those that it does not have.
 * Fortran takes the length of each string after all the others. */
int rh_call_words(void *function, struct rh_words *words)
{
#define SIX(x) x, x, x, x, x, x
#define FROM(i) w[i], w[i + 1], w[i + 2], w[i + 3], w[i + 4], w[i + 5]
    uintptr_t *w = words->words;
    for (unsigned i = 0; i < words->letters; i++)
        w[words->count + i] = 1;
    return ((int (*)(SIX(uintptr_t), SIX(uintptr_t), SIX(uintptr_t), SIX(uintptr_t)))function)(FROM(0), FROM(6),
                                                                                               FROM(12), FROM(18));
}
