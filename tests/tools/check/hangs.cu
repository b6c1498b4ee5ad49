// CUDA's lanes go on independently, so they can take a lock in turn, but they wait at a call for the lanes that it
// names.
#include <cuda/barrier>

#include "cases.h"

static void finish(bool fixed)
{
    MUST(cudaDeviceSynchronize() == (fixed ? cudaSuccess : cudaErrorLaunchTimeout));
}

__global__ void count_in_turn(int *lock, int *count, bool releases)
{
    while (atomicCAS(lock, 0, 1) != 0) // kept_lock: deadlock
        __nanosleep(10);
    __threadfence();
    *count += __popc(__activemask());
    __threadfence();
    if (releases || threadIdx.x != 9)
        atomicExch(lock, 0);
}

CASE(kept_lock)
{
    array<int> words(2, ZEROS);
    count_in_turn<<<2, 64>>>(words, words + 1, fixed);
    finish(fixed);
    MUST(!fixed || words.at(1) == 128);
}

__global__ void two_calls(int *data, unsigned low, unsigned high)
{
    if (threadIdx.x < 16)
        data[threadIdx.x] = __shfl_sync(low, data[threadIdx.x], 0); // two_masks: deadlock
    else
        data[threadIdx.x] = __shfl_sync(high, data[threadIdx.x], 16); // two_masks: deadlock
}

CASE(two_masks)
{
    array<int> data(32);
    two_calls<<<1, 32>>>(data, 0xffffffff, fixed ? 0xffffffff : 0xffff0001);
    finish(fixed);
}

template <unsigned low> __global__ void shuffle_or_sync(int *data)
{
    if (threadIdx.x < 16)
        data[threadIdx.x] = __shfl_sync(low, data[threadIdx.x], 0); // two_kinds: deadlock
    __syncwarp();                                                   // two_kinds: deadlock
}

CASE(two_kinds)
{
    array<int> data(32);
    (fixed ? shuffle_or_sync<0xffff> : shuffle_or_sync<0xffffffff>)<<<1, 32>>>(data);
    finish(fixed);
}

__global__ void arrive(unsigned count)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0)
        init(&barrier, blockDim.x);
    __syncthreads();
    if (threadIdx.x < count)
        barrier.arrive_and_wait(); // missing_arrival: deadlock
}

CASE(missing_arrival)
{
    arrive<<<2, 64>>>(fixed ? 64 : 63);
    finish(fixed);
}
