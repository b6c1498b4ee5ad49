/* Finds the peers when the program runs, so that building it needs none of them. */
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "contest.h"

enum { MOST_FILES = 2 };

/* FFTW's libraries for threads bring the main ones with them. */
static struct {
    const char *files[MOST_FILES];
    void *library;
    bool was_sought;
} peers[PEERS] = {
    [OPENBLAS] = {.files = {"libopenblas.so.0"}},
    [FFTW] = {.files = {"libfftw3_omp.so.3", "libfftw3_threads.so.3"}},
    [FFTW_FLOAT] = {.files = {"libfftw3f_omp.so.3", "libfftw3f_threads.so.3"}},
    [CUDA] = {.files = {"libcuda.so.1"}},
    [CUBLAS] = {.files = {"libcublas.so.13", "libcublas.so.12"}},
    [CUSOLVER] = {.files = {"libcusolver.so.12", "libcusolver.so.11"}},
    [CUFFT] = {.files = {"libcufft.so.12", "libcufft.so.11"}},
    [CURAND] = {.files = {"libcurand.so.10"}},
    [CUSPARSE] = {.files = {"libcusparse.so.12"}},
};

static void *open_file(const char *file)
{
    const char *toolkit = getenv("CUDA_HOME");
    char path[4096];
    snprintf(path, sizeof path, "%s/lib64/%s", toolkit ? toolkit : "/usr/local/cuda", file);
    void *library = dlopen(file, RTLD_NOW);
    return library ? library : dlopen(path, RTLD_NOW);
}

bool has_peer(enum peer peer)
{
    for (int i = 0; !peers[peer].was_sought && !peers[peer].library && i < MOST_FILES && peers[peer].files[i]; i++)
        peers[peer].library = open_file(peers[peer].files[i]);
    if (!peers[peer].was_sought && !peers[peer].library)
        printf("%s is absent\n", peers[peer].files[0]);
    peers[peer].was_sought = true;
    return peers[peer].library;
}

void *find_in_peer(enum peer peer, const char *name)
{
    void *function = has_peer(peer) ? dlsym(peers[peer].library, name) : NULL;
    if (!function) {
        fprintf(stderr, "%s has no %s\n", peers[peer].files[0], name);
        exit(1);
    }
    return function;
}

/* NVIDIA's libraries work in the default stream of the primary context, which also holds Rosehip's memory. */
void wait_for_peers(void)
{
    if (on_gpu)
        require(PEER(CUDA, "cuStreamSynchronize", int(void *))(NULL), "waiting for the peer");
}

int call_fortran(void (*function)(void), const void *const arguments[13])
{
    typedef const void *word;
    const word *w = arguments;
    ((void (*)(word, word, word, word, word, word, word, word, word, word, word, word, word))function)(
        w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
    return 0;
}

int count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}
