/* CUDA kernels with loops in which a lane might be waiting for another of its warp, in milliseconds. */
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "timing.h"

namespace cg = cooperative_groups;

enum { THREADS = 256, BLOCKS = 128, COUNT = THREADS * BLOCKS, ROUNDS = 8, BINS = 1024 };

static __device__ int root_of(volatile int *parents, int node)
{
    for (int parent; (parent = parents[node]) != node; node = parent)
        parents[node] = parents[parent];
    return node;
}

__global__ void number(int *parents)
{
    parents[blockIdx.x * THREADS + threadIdx.x] = (int)(blockIdx.x * THREADS + threadIdx.x);
}

__global__ void union_find(int *parents, int *)
{
    unsigned thread = blockIdx.x * THREADS + threadIdx.x;
    for (unsigned edge = 1; edge <= ROUNDS; edge++) {
        int a = (int)thread, b = (int)((thread + edge * edge * 37) % COUNT);
        do {
            a = root_of(parents, a);
            b = root_of(parents, b);
        } while (a != b && atomicCAS(&parents[max(a, b)], max(a, b), min(a, b)) != max(a, b));
    }
}

__global__ void ticket_locks(int *in, int *out)
{
    unsigned thread = blockIdx.x * THREADS + threadIdx.x;
    __shared__ int next[BINS], serving[BINS], sums[BINS];
    for (unsigned i = threadIdx.x; i < BINS; i += THREADS)
        next[i] = serving[i] = sums[i] = 0;
    __syncthreads();
    for (unsigned round = 1; round <= ROUNDS; round++) {
        unsigned bin = (unsigned)in[thread] * round * 2654435761u >> 22;
        int ticket = atomicAdd(&next[bin], 1);
        while (*(volatile int *)&serving[bin] != ticket)
            continue;
        sums[bin] = sums[bin] * 3 % 1000 + 1;
        __threadfence_block();
        *(volatile int *)&serving[bin] = ticket + 1;
    }
    __syncthreads();
    out[thread] = sums[threadIdx.x];
}

static __device__ int blend(const int *tile)
{
    int sum = 0;
    for (int i = 0; i < 32; i++)
        sum += tile[i] ^ tile[threadIdx.x];
    return sum;
}

__global__ void barriers(int *in, int *out)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int tile[THREADS];
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    __syncthreads();
    int sum = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        tile[threadIdx.x] = in[(blockIdx.x ^ round) * THREADS + threadIdx.x] & 255;
        barrier.arrive_and_wait();
        sum += blend(tile);
        barrier.arrive_and_wait();
    }
    out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

__global__ void pipelines(int *in, int *out)
{
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int tiles[2][THREADS];
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
    int sum = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        pipeline.producer_acquire();
        tiles[round % 2][threadIdx.x] = in[(blockIdx.x ^ round) * THREADS + threadIdx.x] & 255;
        pipeline.producer_commit();
        pipeline.consumer_wait();
        sum += blend(tiles[round % 2]);
        pipeline.consumer_release();
    }
    out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

static void measure(const char *name, void (*kernel)(int *, int *), int *arrays)
{
    double best = least_time(5, [=] {
        number<<<BLOCKS, THREADS>>>(arrays);
        kernel<<<BLOCKS, THREADS>>>(arrays, arrays + COUNT);
    });
    printf("%-14s %8.2f\n", name, 1e3 * best);
}

int main()
{
    int *arrays;
    if (cudaMalloc(&arrays, sizeof(int[2 * COUNT])))
        return EXIT_FAILURE;
    measure("union_find", union_find, arrays);
    measure("ticket_locks", ticket_locks, arrays);
    measure("barriers", barriers, arrays);
    measure("pipelines", pipelines, arrays);
}
