/* Kernels bound by arithmetic: dense loops, maths functions and loops that diverge. */
#include <math.h>
#include <string.h>

#include "suite.h"

static void multiply(int rows, int size, const float *a, const float *b, float *c)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        memset(c + row * size, 0, size * sizeof *c);
        for (int k = 0; k < size; k++)
            for (int column = 0; column < size; column++)
                c[row * size + column] += a[row * size + k] * b[k * size + column];
    }
}

static struct problem matmul_tiled(int scale)
{
    int size = 512, rows = 384 * scale;
    return (struct problem){
        {size / 16, rows / 16, 1},
        {16, 16, 1},
        {integer(size), input(FLOATS, rows * size), input(FLOATS, size * size), output(FLOATS, rows * size)},
        .flops = 2.0 * rows * size * size};
}

static void matmul_tiled_loop(const struct problem *p)
{
    multiply(16 * (int)p->grid[1], INTEGER(0), ARRAY(1), ARRAY(2), ARRAY(3));
}

const struct benchmark matmul_tiled_benchmark = {"matmul_tiled", matmul_tiled, matmul_tiled_loop, .tolerance = 1e-5};

static struct problem matmul_naive(int scale)
{
    int size = 500, rows = 256 * scale;
    return (struct problem){{(size + 15) / 16, rows / 16, 1},
                            {16, 16, 1},
                            {integer(rows), integer(size), input(FLOATS, rows * size), input(FLOATS, size * size),
                             output(FLOATS, rows * size)},
                            .flops = 2.0 * rows * size * size};
}

static void matmul_naive_loop(const struct problem *p)
{
    multiply(INTEGER(0), INTEGER(1), ARRAY(2), ARRAY(3), ARRAY(4));
}

const struct benchmark matmul_naive_benchmark = {"matmul_naive", matmul_naive, matmul_naive_loop, .tolerance = 1e-5};

static struct problem mandelbrot(int scale)
{
    int width = 768, height = 512 * scale;
    return (struct problem){{width / 16, height / 16, 1},
                            {16, 16, 1},
                            {integer(width), integer(height), integer(256), output(WORDS, width * height)},
                            .flops = 0};
}

static void mandelbrot_loop(const struct problem *p)
{
    const int width = INTEGER(0), height = INTEGER(1), limit = INTEGER(2);
    int *counts = ARRAY(3);
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            float cx = 3.0f * column / width - 2.0f, cy = 2.5f * row / height - 1.25f, x = 0, y = 0;
            int count = 0;
            for (; count < limit && x * x + y * y <= 4.0f; count++) {
                float next = x * x - y * y + cx;
                y = 2.0f * x * y + cy;
                x = next;
            }
            counts[row * width + column] = count;
        }
}

const struct benchmark mandelbrot_benchmark = {"mandelbrot", mandelbrot, mandelbrot_loop, .outliers = 0.005};

static struct problem convolve(int scale)
{
    int width = 1000, height = 640 * scale, radius = 3, taps = (2 * radius + 1) * (2 * radius + 1), n = width * height;
    return (struct problem){
        {(width + 15) / 16, height / 16, 1},
        {16, 16, 1},
        {integer(width), integer(height), integer(radius), input(FLOATS, taps), input(FLOATS, n), output(FLOATS, n)},
        .flops = 2.0 * taps * n};
}

static int clamp(int value, int count)
{
    return value < 0 ? 0 : value < count ? value : count - 1;
}

static void convolve_loop(const struct problem *p)
{
    const int width = INTEGER(0), height = INTEGER(1), radius = INTEGER(2);
    const float *filter = ARRAY(3), *in = ARRAY(4);
    float *out = ARRAY(5);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int dy = -radius, tap = 0; dy <= radius; dy++)
                for (int dx = -radius; dx <= radius; dx++)
                    sum += filter[tap++] * in[clamp(y + dy, height) * width + clamp(x + dx, width)];
            out[y * width + x] = sum;
        }
}

const struct benchmark convolve_benchmark = {"convolve", convolve, convolve_loop, .tolerance = 1e-5};

static struct problem kmeans(int scale)
{
    int n = 128000 * scale, dimensions = 16, clusters = 24;
    return (struct problem){{n / 256, 1, 1},
                            {256, 1, 1},
                            {integer(n), integer(dimensions), integer(clusters), input(FLOATS, n * dimensions),
                             input(FLOATS, clusters * dimensions), output(WORDS, n)},
                            .flops = 3.0 * n * dimensions * clusters};
}

static void kmeans_loop(const struct problem *p)
{
    const int n = INTEGER(0), dimensions = INTEGER(1), clusters = INTEGER(2);
    const float *points = ARRAY(3), *centres = ARRAY(4);
    int *nearest = ARRAY(5);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float least = INFINITY;
        for (int c = 0; c < clusters; c++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float gap = points[d * n + i] - centres[c * dimensions + d];
                distance += gap * gap;
            }
            if (distance < least) {
                least = distance;
                nearest[i] = c;
            }
        }
    }
}

const struct benchmark kmeans_benchmark = {"kmeans", kmeans, kmeans_loop, .outliers = 1e-4};

static struct problem black_scholes(int scale)
{
    int n = scale << 20;
    return (struct problem){
        {n / 256, 1, 1},
        {256, 1, 1},
        {integer(n), real(0.02f), real(0.3f), input(FLOATS, n), input(FLOATS, n), input(FLOATS, n), output(FLOATS, n)},
        .flops = 0};
}

static float normal_cdf(float x)
{
    return 0.5f + 0.5f * erff(x * 0.70710678f);
}

static void black_scholes_loop(const struct problem *p)
{
    const int n = INTEGER(0);
    const float rate = REAL(1), volatility = REAL(2), *prices = ARRAY(3), *strikes = ARRAY(4), *years = ARRAY(5);
    float *calls = ARRAY(6);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float price = prices[i] + 1, strike = strikes[i] + 1, time = years[i] + 0.25f;
        float spread = volatility * sqrtf(time);
        float d = (logf(price / strike) + (rate + 0.5f * volatility * volatility) * time) / spread;
        calls[i] = price * normal_cdf(d) - strike * expf(-rate * time) * normal_cdf(d - spread);
    }
}

const struct benchmark black_scholes_benchmark = {"black_scholes", black_scholes, black_scholes_loop, .tolerance = 1e-5,
                                                  .floor = 1};

static struct problem gelu_half(int scale)
{
    int n = scale << 21;
    return (struct problem){
        {n / 256, 1, 1}, {256, 1, 1}, {integer(n), input(HALVES, n), output(HALVES, n)}, .flops = 0};
}

static void gelu_half_loop(const struct problem *p)
{
    const int n = INTEGER(0);
    const uint16_t *in = ARRAY(1);
    uint16_t *out = ARRAY(2);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float x = 6 * half_to_float(in[i]) - 3;
        out[i] = float_to_half(0.5f * x * (1 + tanhf(0.79788456f * (x + 0.044715f * x * x * x))));
    }
}

const struct benchmark gelu_half_benchmark = {"gelu_half", gelu_half, gelu_half_loop, .tolerance = 1e-3, .floor = 0.01};

static struct problem collatz(int scale)
{
    int n = scale << 17;
    return (struct problem){{n / 256, 1, 1}, {256, 1, 1}, {integer(n), output(WORDS, n)}, .flops = 0};
}

static void collatz_loop(const struct problem *p)
{
    const int n = INTEGER(0);
    int *lengths = ARRAY(1);
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (uint64_t x = i + 1; x != 1; x = x & 1 ? 3 * x + 1 : x >> 1)
            steps++;
        lengths[i] = steps;
    }
}

const struct benchmark collatz_benchmark = {"collatz", collatz, collatz_loop, .tolerance = 0};

static struct problem hash(int scale)
{
    int n = scale << 19;
    return (struct problem){
        {n / 256, 1, 1}, {256, 1, 1}, {integer(n), integer(64), input(WORDS, n), output(WORDS, n)}, .flops = 0};
}

static void hash_loop(const struct problem *p)
{
    const int n = INTEGER(0), rounds = INTEGER(1);
    const uint32_t *seeds = ARRAY(2);
    uint32_t *out = ARRAY(3);
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        uint32_t h = seeds[i];
        for (int r = 0; r < rounds; r++) {
            uint32_t k = (uint32_t)(i + r) * 0xcc9e2d51u;
            h ^= (k << 15 | k >> 17) * 0x1b873593u;
            h = (h << 13 | h >> 19) * 5 + 0xe6546b64u;
        }
        out[i] = h ^ h >> 16;
    }
}

const struct benchmark hash_benchmark = {"hash", hash, hash_loop, .tolerance = 0};
