/* The speed of a matrix times a vector, where both are quantised in blocks as language models are.
 *
 * A warp takes a row, a few of its lanes share each block, and shuffles add up their sums. */
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

#include "timing.h"

#define BOTH __host__ __device__

enum { ROWS = 2048, COLUMNS = 4096, WARP = 32 };

using bytes = char __attribute__((ext_vector_type(4)));

/* 32 elements of the vector. */
struct operand {
    float scale;
    int words[8];
};

static BOTH int dot(unsigned a, int b, int sum)
{
    bytes x = __builtin_bit_cast(bytes, a), y = __builtin_bit_cast(bytes, b);
#ifdef __HIP_DEVICE_COMPILE__
    return __ockl_sdot4(x, y, sum, false);
#else
    return sum + x[0] * y[0] + x[1] * y[1] + x[2] * y[2] + x[3] * y[3];
#endif
}

/* Each byte of `places` is below 8. */
static BOTH unsigned look_up(unsigned long long table, unsigned places)
{
#ifdef __HIP_DEVICE_COMPILE__
    return __builtin_amdgcn_perm(table >> 32, table, places);
#else
    unsigned result = 0;
    for (int at = 0; at < 32; at += 8)
        result |= (table >> 8 * (places >> at & 7) & 0xff) << at;
    return result;
#endif
}

/* Four bits to a weight. Blocks are 18 bytes apart, so their words are read as shorts. */
template <bool UNEVEN> struct nibbles {
    enum { WEIGHTS = 32, LANES = 2 };
    __half scale;
    unsigned short shorts[8];

    static BOTH unsigned level(unsigned word)
    {
        return UNEVEN ? look_up(0x7f401808f8e8c081, word & 0x07070707) : word & 0x0f0f0f0f;
    }

    BOTH float times(const operand *x, int part) const
    {
        int sum = 0;
        for (int k = 0; k < 2; k++) {
            const unsigned short *own = shorts + 4 * part + 2 * k;
            unsigned word = own[0] | (unsigned)own[1] << 16;
            sum = dot(level(word), x->words[2 * part + k], dot(level(word >> 4), x->words[2 * part + k + 4], sum));
        }
        return __half2float(scale) * x->scale * sum;
    }
};

/* Two bits to a weight, less two. Each 16 weights have a scale of their own besides the block's. */
struct nested {
    enum { WEIGHTS = 256, LANES = 16 };
    unsigned words[16];
    unsigned char scales[16];
    __half scale;

    BOTH float times(const operand *x, int part) const
    {
        float sum = 0;
        for (int k = 0; k < 4; k++) {
            const operand &own = x[part / 8 * 4 + k];
            bytes weights = __builtin_bit_cast(bytes, words[part] >> 2 * k & 0x03030303);
            weights = __builtin_elementwise_sub_sat(weights, bytes(2));
            int product = dot(__builtin_bit_cast(unsigned, weights), own.words[part % 8], 0);
            sum += own.scale * (product * (scales[part / 4 * 4 + k] & 63));
        }
        return __half2float(scale) * sum;
    }
};

/* Eight bits to a weight. Each lane reads 16 bytes at once. */
struct whole_bytes {
    enum { WEIGHTS = 512, LANES = 32 };
    uint4 quads[LANES];
    float scale;

    BOTH float times(const operand *x, int part) const
    {
        const int *words = x[part / 2].words + part % 2 * 4;
        uint4 own = quads[part];
        int sum = dot(own.x, words[0], dot(own.y, words[1], dot(own.z, words[2], dot(own.w, words[3], 0))));
        return scale * x[part / 2].scale * sum;
    }
};

template <class Block>
static BOTH float sum_of_lane(const Block *matrix, const operand *x, unsigned first, int blocks, int lane)
{
    float sum = 0;
    for (int k = lane / Block::LANES; k < blocks; k += WARP / Block::LANES)
        sum += matrix[first + k].times(x + k * (Block::WEIGHTS / 32), lane % Block::LANES);
    return sum;
}

/* The matrix starts at block `first` of an array that could hold several. */
template <class Block>
__global__ void multiply(const Block *matrix, unsigned first, const operand *x, int blocks, float *y)
{
    float sum = sum_of_lane(matrix, x, first + blockIdx.x * blocks, blocks, threadIdx.x);
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        sum += __shfl_xor(sum, distance, WARP);
    if (threadIdx.x == 0)
        y[blockIdx.x] = sum;
}

template <class T> static T *any_blocks(int count)
{
    std::minstd_rand random(count);
    T *blocks;
    if (hipMallocManaged(&blocks, count * sizeof(T)) != hipSuccess)
        exit(1);
    std::generate((char *)blocks, (char *)(blocks + count), [&] { return random() >> 8; });
    for (int k = 0; k < count; k++)
        blocks[k].scale = (random() % 64 + 1) / 4096.0f;
    return blocks;
}

template <class Block> static bool measure(const char *name, const operand *x, float *y)
{
    const int blocks = COLUMNS / Block::WEIGHTS;
    Block *matrix = any_blocks<Block>(ROWS * blocks);
    double best = least_time(50, [&] { multiply<<<ROWS, WARP>>>(matrix, 0, x, blocks, y); });
    bool agrees = true;
    for (int row = 0; row < ROWS; row++) {
        float expected = 0;
        for (int lane = 0; lane < WARP; lane++)
            expected += sum_of_lane(matrix, x, row * blocks, blocks, lane);
        agrees &= std::abs(y[row] - expected) < 1e-3f;
    }
    printf("%-8s %8.1f G weights/s%s\n", name, 1e-9 * ROWS * COLUMNS / best, agrees ? "" : "  FAILED");
    return hipFree(matrix) == hipSuccess && agrees;
}

int main()
{
    const operand *x = any_blocks<operand>(COLUMNS / 32);
    float *y;
    return !(hipMallocManaged(&y, ROWS * sizeof *y) == hipSuccess && measure<nibbles<false>>("nibbles", x, y) &&
             measure<nibbles<true>>("table", x, y) && measure<nested>("nested", x, y) &&
             measure<whole_bytes>("bytes", x, y));
}
