/* Times the maths libraries against their peers: on the device that ROSEHIP_DEVICE names, or else on the CPU and then
 * on the GPU if there is one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "contest.h"

static const struct {
    const char *name;
    void (*run)(void);
} parts[] = {
    {"blas", bench_blas}, {"solver", bench_solver}, {"fft", bench_fft}, {"rand", bench_rand}, {"sparse", bench_sparse}};

enum { PARTS = sizeof parts / sizeof *parts };

bool on_gpu;

static void use_primary_context(void)
{
    void *context;
    require(PEER(CUDA, "cuDevicePrimaryCtxRetain", int(void **, int))(&context, 0), "finding the GPU's context");
    require(PEER(CUDA, "cuCtxSetCurrent", int(void *))(context), "using the GPU's context");
}

/* Returns whether any row failed. */
static bool run_parts(const bool *is_chosen, bool needs_gpu)
{
    hipDeviceProp_t properties;
    REQUIRE(hipGetDeviceProperties(&properties, 0));
    on_gpu = strncmp(properties.name, "CPU", 3) != 0;
    if (needs_gpu && !on_gpu)
        return false;
    if (on_gpu)
        use_primary_context();
    printf("\nThe maths libraries on %s, with %d of the host's cores\n", properties.name, count_cores());
    if (!on_gpu && has_peer(OPENBLAS))
        printf("%s\n", PEER(OPENBLAS, "openblas_get_config", char *(void))());
    print_heading();
    for (int part = 0; part < PARTS; part++)
        if (is_chosen[part])
            parts[part].run();
    return has_any_failed();
}

/* A process keeps the device that it starts with. */
static bool run_on_both(const bool *is_chosen)
{
    unsetenv("ROSEHIP_DEVICE");
    pid_t child = fork();
    if (!child) {
        setenv("ROSEHIP_DEVICE", "cpu", 1);
        exit(run_parts(is_chosen, false));
    }
    int status;
    bool has_failed = child < 0 || waitpid(child, &status, 0) < 0 || status;
    return run_parts(is_chosen, true) || has_failed;
}

int main(int argc, char **argv)
{
    bool is_chosen[PARTS];
    memset(is_chosen, argc == 1, sizeof is_chosen);
    for (int i = 1; i < argc; i++) {
        int part = 0;
        while (part < PARTS && strcmp(argv[i], parts[part].name) != 0)
            part++;
        if (part == PARTS) {
            fprintf(stderr, "usage: %s", argv[0]);
            for (part = 0; part < PARTS; part++)
                fprintf(stderr, " [%s]", parts[part].name);
            fputc('\n', stderr);
            return 2;
        }
        is_chosen[part] = true;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *device = getenv("ROSEHIP_DEVICE");
    return device && *device && strcmp(device, "all") != 0 ? run_parts(is_chosen, false) : run_on_both(is_chosen);
}
