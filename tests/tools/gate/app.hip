// A program with libraries, in HIP or in CUDA. It runs the parts that its arguments name. "at: X" marks a line for the
// tests.
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#include <roctracer/roctx.h>
#define API(name) hip##name
#else
#include <nvtx3/nvToolsExt.h>
#define API(name) cuda##name
#define roctxRangePush nvtxRangePush
#define roctxRangePop nvtxRangePop
#endif

#include <cstring>

#include "external/tiles/tiles.h"
#include "lib/grid.h"

static int *allocate(int count)
{
    int *data;
    return API(Malloc)(&data, count * sizeof(int)) ? nullptr : data; // at: malloc
}

static void overrun(RAJA::grid<int> grid)
{
    roctxRangePush("both ends");
    RAJA::for_each(32, [=] __device__(int i) { // at: lambda
        grid.set(i + 64, 1);                   // at: high
        grid.set(i - 32, 2);                   // at: low
    });
    roctxRangePop();
}

static void fill(RAJA::grid<int> grid)
{
    roctxRangePush("filling");
    RAJA::for_each(32, [=] __device__(int i) { grid.set(i, 1); });
    roctxRangePop();
}

__global__ void rotate(RAJA::grid<int> grid)
{
    __shared__ int tile[64];
    RAJA::grid<int> near = grid;
    near.data = tile;
    near.set((int)threadIdx.x, 1);                            // at: store
    grid.data[threadIdx.x] = near.get(63 - (int)threadIdx.x); // at: load
}

__global__ void total(int *out)
{
    __shared__ int values[32];
    values[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = warp_total(values); // at: total
}

__global__ void swap(int *out)
{
    __shared__ int values[32];
    out[threadIdx.x] = rocprim::neighbour(values); // at: swap
}

__device__ void mark(int *word)
{
    *word = 1;
}

__global__ void crowd(int *data)
{
    if (!threadIdx.x) {
        mark(data);
        data[2] = data[0]; // at: crowd
    }
    if (threadIdx.x == 32)
        data[0] = 2;
}

__global__ void move(const int *from, int *to)
{
    to[threadIdx.x] = from[threadIdx.x]; // at: move
}

__global__ void produce(int *data, int **block)
{
    data[threadIdx.x] = 1;
    if (!threadIdx.x && (*block = (int *)malloc(sizeof(int))))
        **block = 1;
}

__global__ void consume(int *data, int **block)
{
    data[threadIdx.x] += **block;
    __syncthreads();
    if (!threadIdx.x)
        free(*block);
}

int main(int argc, char **argv)
{
    int *data = allocate(64), *fresh = allocate(64); // at: allocate
    int **block = (int **)allocate(2);
    if (API(Memset)(data, 0, 64 * sizeof(int)))
        return 2;
    for (char **part = argv + 1; part < argv + argc; part++) {
        if (!strcmp(*part, "overrun"))
            overrun({data});
        if (!strcmp(*part, "fill"))
            fill({data});
        if (!strcmp(*part, "rotate"))
            rotate<<<1, 64>>>({data});
        if (!strcmp(*part, "total"))
            total<<<1, 32>>>(data);
        if (!strcmp(*part, "clear"))
            RAJA::clear(data, 65); // at: clear
        if (!strcmp(*part, "clear-more"))
            RAJA::clear(data, 66);
        if (!strcmp(*part, "crowd"))
            crowd<<<1, 64>>>(data);
        if (!strcmp(*part, "swap"))
            swap<<<1, 32>>>(data);
        if (!strcmp(*part, "read"))
            move<<<1, 32>>>(data + 40, fresh);
        if (!strcmp(*part, "write"))
            move<<<1, 32>>>(data, fresh + 40);
        if (!strcmp(*part, "hand-over")) {
            produce<<<1, 64>>>(fresh, block);
            consume<<<1, 64>>>(fresh, block);
        }
    }
    return API(Free)(data) || API(Free)(fresh) || API(Free)(block) ? 2 : 0;
}
