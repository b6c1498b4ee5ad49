/* Small kernels, each with one habit of real programs that has an optimisation of its own.
 *
 * The second column says what to compare with: a pass to name in ROSEHIP_SKIP, or a flag for hipcc. */
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "timing.h"

enum { BLOCK = 256, THREADS = 1 << 20, WORDS = 40 * THREADS };

static __device__ int own()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void weigh_by_distance(const float *in, float *out, int)
{
    float sum = 0, weights = 0;
    for (int k = 0; k < 16; k++) {
        float weight = 1 / powf(sqrtf(in[k] + in[own()]), in[16]);
        sum += weight * in[k + 32], weights += weight;
    }
    out[own()] = sum / weights;
}

__global__ void rotate(const float *in, float *out, int)
{
    float x = in[own()], y = 0;
    for (int k = 1; k <= 16; k++) {
        float angle = k * in[own()], turned = x * cosf(angle) - y * sinf(angle);
        y = x * sinf(angle) + y * cosf(angle), x = turned;
    }
    out[own()] = x + y;
}

struct alignas(16) Record {
    float values[36];
};

__global__ void copy_records(const float *in, float *out, int)
{
    reinterpret_cast<Record *>(out)[own()] = reinterpret_cast<const Record *>(in)[own() ^ 5];
}

__global__ void sum_and_maximum(const float *in, float *out, int)
{
    atomicAdd(&out[0], in[own()]);
    atomicMax(&out[1], in[own()]);
}

__global__ void sum_by_swaps(const float *in, float *out, int)
{
    int *sum = reinterpret_cast<int *>(out) + 32 * blockIdx.x, old = *sum, assumed;
    do {
        assumed = old;
        old = atomicCAS(sum, assumed, __float_as_int(__int_as_float(assumed) + in[own()]));
    } while (old != assumed);
}

/* Each thread keeps a piece of a row in registers, and takes one element from its neighbour in each step. */
__global__ void smooth_in_steps(const float *in, float *out, int steps)
{
    __shared__ float edges[BLOCK + 1];
    float row[13];
    for (int k = 0; k < 12; k++)
        row[k] = in[k * THREADS + own()];
    edges[BLOCK] = 0;
    for (int step = 0; step < steps; step++) {
        edges[threadIdx.x] = row[0];
        __syncthreads();
        row[12] = edges[threadIdx.x + 1];
        for (int k = 0; k < 12; k++)
            row[k] = 0.5f * row[k] + 0.49f * row[k + 1];
        __syncthreads();
    }
    for (int k = 0; k < 12; k++)
        out[k * THREADS + own()] = row[k];
}

__global__ void count_letters(const float *in, float *out, int rows)
{
    int first = 0, second = 0, third = 0;
    for (int row = 0; row < rows; row++) {
        int letter = reinterpret_cast<const unsigned char *>(in)[row * THREADS + own()] & 3;
        if (letter == 0)
            first++;
        else if (letter == 1)
            second++;
        else if (letter == 2)
            third++;
    }
    out[own()] = first * second + third;
}

__global__ void scan_in_one_thread(const float *in, float *out, int)
{
    __shared__ float sums[BLOCK];
    sums[threadIdx.x] = in[own()];
    __syncthreads();
    if (threadIdx.x == 0)
        for (int k = 1; k < BLOCK; k++)
            if (sums[k] > 0.3f)
                sums[k] += sums[k - 1];
    __syncthreads();
    out[own()] = sums[threadIdx.x];
}

__global__ void look_up_pixels(const float *in, float *out, int)
{
    const uchar3 *picture = reinterpret_cast<const uchar3 *>(in);
    const unsigned char *curve = reinterpret_cast<const unsigned char *>(in + THREADS);
    uchar3 pixel = picture[(int)(in[own()] * 5000)];
    out[own()] = curve[pixel.x + pixel.y] + curve[pixel.y + pixel.z];
}

__global__ void sum_window(const float *in, float *out, int radius)
{
    int middle = own() + radius;
    float sum = 0;
    for (int k = middle - radius; k <= middle + radius; k++)
        sum += in[k];
    out[own()] = sum;
}

static const struct {
    const char *name, *against;
    void (*kernel)(const float *, float *, int);
} habits[] = {
    {"weigh_by_distance", "-ffast-math", weigh_by_distance},
    {"rotate", "pair-sines", rotate},
    {"copy_records", "expand-copies", copy_records},
    {"sum_and_maximum", "combine-atomics", sum_and_maximum},
    {"sum_by_swaps", "retry-by-lane", sum_by_swaps},
    {"smooth_in_steps", "share-slots", smooth_in_steps},
    {"count_letters", "flatten-branches", count_letters},
    {"scan_in_one_thread", "prove-lanes-apart", scan_in_one_thread},
    {"look_up_pixels", "gather-words", look_up_pixels},
    {"sum_window", "count-windows", sum_window},
};

int main(int argc, char **argv)
{
    std::vector<float> values(WORDS);
    for (unsigned i = 0; i < WORDS; i++)
        values[i] = 0.25f + (i * 2654435761u >> 8) * 0x1p-24f;
    float *in, *out;
    size_t size = sizeof(float) * WORDS;
    if (hipMalloc(&in, size) || hipMalloc(&out, size) || hipMemcpy(in, values.data(), size, hipMemcpyDefault))
        return 1;
    for (const auto &habit : habits) {
        if (argc > 1 && std::none_of(argv + 1, argv + argc, [&](auto word) { return !strcmp(word, habit.name); }))
            continue;
        double best = least_time(8, [&] { habit.kernel<<<THREADS / BLOCK, BLOCK>>>(in, out, 32); });
        printf("%-20s %-18s %9.3f ms\n", habit.name, habit.against, 1e3 * best);
    }
}
