/* Kernels whose threads work together, through shared memory or shuffles. */
#include <math.h>
#include <string.h>

#include "suite.h"

static struct problem reduce_tree(int scale)
{
    int n = scale << 22;
    return (struct problem){
        {n / 256, 1, 1}, {256, 1, 1}, {integer(n), input(FLOATS, n), output(FLOATS, n / 256)}, .bytes = 4.0 * n};
}

static void reduce_tree_loop(const struct problem *p)
{
    const int blocks = INTEGER(0) / 256;
    const float *in = ARRAY(1);
    float *sums = ARRAY(2);
#pragma omp parallel for
    for (int block = 0; block < blocks; block++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int k = 0; k < 256; k++)
            sum += in[block * 256 + k];
        sums[block] = sum;
    }
}

const struct benchmark reduce_tree_benchmark = {"reduce_tree", reduce_tree, reduce_tree_loop, .tolerance = 1e-5};

static struct problem reduce_shuffle(int scale)
{
    int rows = scale << 15, columns = 256;
    return (struct problem){
        {rows / 8, 1, 1},
        {256, 1, 1},
        {integer(columns), input(FLOATS, rows * columns), input(FLOATS, columns), output(FLOATS, rows)},
        .bytes = 4.0 * rows * columns};
}

static void reduce_shuffle_loop(const struct problem *p)
{
    const int columns = INTEGER(0), rows = (int)p->arguments[3].count;
    const float *matrix = ARRAY(1), *vector = ARRAY(2);
    float *out = ARRAY(3);
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int k = 0; k < columns; k++)
            sum += matrix[row * columns + k] * vector[k];
        out[row] = sum;
    }
}

const struct benchmark reduce_shuffle_benchmark = {"reduce_shuffle", reduce_shuffle, reduce_shuffle_loop,
                                                   .tolerance = 1e-5};

static struct problem runs_of_words(int n)
{
    return (struct problem){{n / 256, 1, 1}, {256, 1, 1}, {input(WORDS, n), output(WORDS, n)}, .bytes = 0};
}

static struct problem scan(int scale)
{
    return runs_of_words(scale << 21);
}

static void scan_loop(const struct problem *p)
{
    const int blocks = (int)p->grid[0];
    const uint32_t *in = ARRAY(0);
    uint32_t *out = ARRAY(1);
#pragma omp parallel for
    for (int block = 0; block < blocks; block++) {
        uint32_t sum = 0;
        for (int i = block * 256; i < (block + 1) * 256; i++)
            out[i] = sum += in[i];
    }
}

const struct benchmark scan_benchmark = {"scan", scan, scan_loop, .tolerance = 0};

static struct problem bitonic_sort(int scale)
{
    return runs_of_words(scale << 18);
}

static void merge_step(uint32_t *keys, int size, int stride)
{
    for (int first = 0; first < 256; first += 2 * stride)
        for (int k = first; k < first + stride; k++) {
            uint32_t a = keys[k], b = keys[k + stride], low = a < b ? a : b, high = a < b ? b : a;
            keys[k] = first & size ? high : low;
            keys[k + stride] = first & size ? low : high;
        }
}

static void bitonic_sort_loop(const struct problem *p)
{
    const int blocks = (int)p->grid[0];
    const uint32_t *in = ARRAY(0);
    uint32_t *out = ARRAY(1);
#pragma omp parallel for
    for (int block = 0; block < blocks; block++) {
        memcpy(out + block * 256, in + block * 256, 256 * sizeof *out);
        for (int size = 2; size <= 256; size *= 2)
            for (int stride = size / 2; stride > 0; stride /= 2)
                merge_step(out + block * 256, size, stride);
    }
}

const struct benchmark bitonic_sort_benchmark = {"bitonic_sort", bitonic_sort, bitonic_sort_loop, .tolerance = 0};

static struct problem histogram(int scale)
{
    int n = scale << 22;
    return (struct problem){
        {128 * scale, 1, 1}, {256, 1, 1}, {integer(n), input(BYTES, n), output(WORDS, 256)}, .bytes = 0};
}

static void histogram_loop(const struct problem *p)
{
    const int n = INTEGER(0);
    const uint8_t *data = ARRAY(1);
    uint32_t *bins = ARRAY(2);
#pragma omp parallel for reduction(+ : bins[ : 256])
    for (int i = 0; i < n; i++)
        bins[data[i]]++;
}

const struct benchmark histogram_benchmark = {"histogram", histogram, histogram_loop, .tolerance = 0};

static struct problem softmax(int scale)
{
    int rows = 1024 * scale, columns = 2000;
    return (struct problem){{rows, 1, 1},
                            {256, 1, 1},
                            {integer(columns), input(FLOATS, rows * columns), output(FLOATS, rows * columns)},
                            .bytes = 0};
}

static void softmax_loop(const struct problem *p)
{
    const int columns = INTEGER(0), rows = (int)p->grid[0];
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        const float *in = (const float *)ARRAY(1) + row * columns;
        float *out = (float *)ARRAY(2) + row * columns, most = in[0], sum = 0;
        for (int k = 0; k < columns; k++)
            most = in[k] > most ? in[k] : most;
        for (int k = 0; k < columns; k++)
            sum += out[k] = expf(in[k] - most);
        for (int k = 0; k < columns; k++)
            out[k] /= sum;
    }
}

const struct benchmark softmax_benchmark = {"softmax", softmax, softmax_loop, .tolerance = 2e-5};

enum { SOURCES = 2048 };

static struct problem nbody(int scale)
{
    int n = 8192 * scale;
    return (struct problem){{n / 256, 1, 1},
                            {256, 1, 1},
                            {integer(SOURCES), input(FLOATS, 4 * n), output(FLOATS, 4 * n)},
                            .flops = 19.0 * n * SOURCES};
}

static void nbody_loop(const struct problem *p)
{
    const int sources = INTEGER(0), n = 256 * (int)p->grid[0];
    const struct body {
        float x, y, z, mass;
    } *bodies = ARRAY(1);
    struct body *pulls = ARRAY(2);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int k = 0; k < sources; k++) {
            float dx = bodies[k].x - bodies[i].x, dy = bodies[k].y - bodies[i].y, dz = bodies[k].z - bodies[i].z;
            float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = bodies[k].mass * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        pulls[i] = (struct body){ax, ay, az, 0};
    }
}

const struct benchmark nbody_benchmark = {"nbody", nbody, nbody_loop, .tolerance = 1e-5, .floor = SOURCES};
