/* The suite's plain loops. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "peer.h"

enum { HUGE_PAGE = 2 << 20 };

static const struct benchmark *current;

static bool open_device(char *description, size_t capacity)
{
#ifdef _OPENMP
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    snprintf(description, capacity, "%d threads, compiler %s, %s", threads, __VERSION__, BENCH_HOST_FLAGS);
    return true;
#else
    (void)description;
    (void)capacity;
    return peer_fail("the C compiler has no OpenMP");
#endif
}

static bool load(const struct benchmark *benchmark)
{
    current = benchmark;
    return true;
}

/* On huge pages where the system gives them, since these loops also measure the memory's bandwidth. */
static bool allocate(size_t size, void **array)
{
    if (posix_memalign(array, HUGE_PAGE, size))
        return peer_fail("out of memory");
    madvise(*array, size, MADV_HUGEPAGE);
    return true;
}

static bool upload(void *array, const void *from, size_t size)
{
    memcpy(array, from, size);
    return true;
}

static bool download(void *to, void *array, size_t size)
{
    return upload(to, array, size);
}

static bool launch(struct problem *problem)
{
    current->loop(problem);
    return true;
}

static bool already_done(void)
{
    return true;
}

const struct peer openmp_peer = {"openmp", open_device,         load, allocate, free, upload, download,
                                 launch,   .wait = already_done};
