/* The speed of AMD's dot products and matrix builtins, in multiplications a second. */
#include <hip/hip_runtime.h>

#include <cstdio>

#include "timing.h"

enum { BLOCKS = 2048, THREADS = 256, ROUNDS = 256 };

template <class T, int N> using vector = T __attribute__((ext_vector_type(N)));

__global__ void dot4(int *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, a = data[i], b = data[i] ^ i, sums[4] = {};
    for (int round = 0; round < ROUNDS; round++)
        for (int k = 0; k < 4; k++)
            sums[k] = __ockl_sdot4(__builtin_bit_cast(vector<char, 4>, a + round + k),
                                   __builtin_bit_cast(vector<char, 4>, b ^ round), sums[k], false);
    data[i] = sums[0] ^ sums[1] ^ sums[2] ^ sums[3];
}

__global__ void wmma_bytes(int *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    vector<int, 4> a = data[i] + vector<int, 4>{0, 1, 2, 3};
    vector<int, 8> sums = 0;
    for (int round = 0; round < ROUNDS; round++)
        sums = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a + round, true, a ^ round, sums, false);
    data[i] = __builtin_reduce_xor(sums);
}

__global__ void wmma_halves(int *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    vector<int, 8> bits = ((data[i] + vector<int, 8>{0, 1, 2, 3, 4, 5, 6, 7}) & 0x03ff03ff) | 0x3c003c00;
    vector<float, 8> sums = 0;
    for (int round = 0; round < ROUNDS; round++) {
        auto a = __builtin_bit_cast(vector<_Float16, 16>, bits ^ round);
        sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, a, sums);
    }
    data[i] = __builtin_reduce_xor(__builtin_bit_cast(vector<int, 8>, sums));
}

/* `products` are those of one thread in one round. */
static void measure(const char *name, void (*kernel)(int *), int products, int *data)
{
    double best = least_time(8, [&] { kernel<<<BLOCKS, THREADS>>>(data); });
    printf("%-12s %8.1f G/s\n", name, 1e-9 * BLOCKS * THREADS * ROUNDS * products / best);
}

int main()
{
    int *data;
    size_t size = sizeof(int) * BLOCKS * THREADS;
    if (hipMalloc(&data, size) != hipSuccess || hipMemset(data, 1, size) != hipSuccess)
        return 1;
    measure("dot4", dot4, 16, data);
    measure("wmma_bytes", wmma_bytes, 128, data);
    measure("wmma_halves", wmma_halves, 128, data);
}
