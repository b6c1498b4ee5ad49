/* What is measured of the machine and the runtimes, rather than of a kernel. */
#include "suite.h"

static struct problem bandwidth(int scale)
{
    int n = scale << 23;
    return (struct problem){{n / 1024, 1, 1}, {256, 1, 1}, {input(FLOATS, n), output(FLOATS, n)}, .bytes = 12.0 * n};
}

static void bandwidth_loop(const struct problem *p)
{
    const int n = (int)p->arguments[0].count;
    const float *x = ARRAY(0);
    float *y = ARRAY(1);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        y[i] += x[i];
}

const struct benchmark bandwidth_benchmark = {"bandwidth", bandwidth, bandwidth_loop, .kind = BANDWIDTH_PROBE};

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef float vector __attribute__((vector_size(VECTOR_BYTES), aligned(4)));

enum { CHAINS = 12, ROUNDS = 1024 };

static struct problem fma_peak(int scale)
{
    int threads = 33792 * scale, n = threads * CHAINS;
    return (struct problem){{threads / 256, 1, 1},
                            {256, 1, 1},
                            {integer(ROUNDS), real(0.999f), input(FLOATS, n), output(FLOATS, n)},
                            .flops = 2.0 * n * ROUNDS};
}

static void fma_peak_loop(const struct problem *p)
{
    const int rounds = INTEGER(0), vectors = (int)(p->arguments[2].count * sizeof(float) / sizeof(vector));
    const float a = REAL(1);
    const vector *in = ARRAY(2);
    vector *out = ARRAY(3);
#pragma omp parallel for
    for (int i = 0; i < vectors; i += CHAINS) {
        vector x[CHAINS];
        for (int j = 0; j < CHAINS; j++)
            x[j] = in[i + j];
        for (int r = 0; r < rounds; r++)
#pragma GCC unroll 12
            for (int j = 0; j < CHAINS; j++)
                x[j] = x[j] * a + a;
        for (int j = 0; j < CHAINS; j++)
            out[i + j] = x[j];
    }
}

const struct benchmark fma_peak_benchmark = {"fma_peak", fma_peak, fma_peak_loop, .tolerance = 1e-4, .kind = FMA_PROBE};

static struct problem empty(int scale)
{
    (void)scale;
    return (struct problem){.grid = {1, 1, 1}, .block = {64, 1, 1}};
}

const struct benchmark queued_launch_benchmark = {"queued_launch", empty, .kind = QUEUED_LAUNCHES, .kernel = "empty"};
const struct benchmark launch_and_sync_benchmark = {"launch_and_sync", empty, .kind = SYNCHRONOUS_LAUNCHES,
                                                    .kernel = "empty"};
const struct benchmark graph_replay_benchmark = {"graph_replay", empty, .kind = GRAPH_REPLAYS, .kernel = "empty"};

static struct problem small_copy(int scale)
{
    (void)scale;
    return (struct problem){.arguments = {output(BYTES, 4 << 10)}};
}

static struct problem large_copy(int scale)
{
    (void)scale;
    return (struct problem){.arguments = {output(BYTES, 16 << 20)}};
}

const struct benchmark copy_4KiB_benchmark = {"copy_4KiB", small_copy, .kind = ROUND_TRIPS, .kernel = "empty"};
const struct benchmark copy_16MiB_benchmark = {"copy_16MiB", large_copy, .kind = ROUND_TRIPS, .kernel = "empty"};
