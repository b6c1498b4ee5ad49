// Threads that skip a barrier and go on working, beside those that return ahead of it.
#include "cases.h"

__global__ void guarded(int *data, unsigned count)
{
    int value = 0;
    if (threadIdx.x < count) {
        value = data[threadIdx.x];
        __syncthreads(); // lanes_go_on: barrier-divergence, warps_go_on: barrier-divergence
    }
    data[threadIdx.x] = value + 1; // lanes_go_on: barrier-divergence, warps_go_on: barrier-divergence
}

CASE(lanes_go_on)
{
    array<int> data(32);
    guarded<<<1, 32>>>(data, fixed ? 32 : 20);
}

CASE(warps_go_on)
{
    array<int> data(128);
    guarded<<<1, 128>>>(data, fixed ? 0 : 64);
}

static __device__ int sum_in_steps(const int *data, unsigned first, int steps)
{
    int sum = 0;
    if (threadIdx.x < first)
        return sum;
    for (int i = 0; i < steps; i++) {
        sum += data[i];
        __syncthreads(); // helper_returns: barrier-divergence
    }
    return sum;
}

__global__ void sums(const int *data, int *out, unsigned first, int steps)
{
    out[threadIdx.x] = sum_in_steps(data, first, steps); // helper_returns: barrier-divergence
}

CASE(helper_returns)
{
    array<int> data(4), out(128);
    sums<<<1, 128>>>(data, out, 64, fixed ? 0 : 4);
}

__global__ void returns(int *data, unsigned count)
{
    if (threadIdx.x >= count) {
        data[threadIdx.x] = 0;
        return;
    }
    for (unsigned trip = 0;; trip++) {
        if (trip == threadIdx.x / 16) {
            data[threadIdx.x] = 0;
            return;
        }
        __syncthreads();
    }
}

__global__ void only_waiters_go_on(int *data, unsigned count)
{
    if (threadIdx.x < count)
        __syncthreads();
    if (threadIdx.x == 0)
        data[0] = 1;
}

static void no_faults(bool)
{
    array<int> data(128);
    returns<<<1, 128>>>(data, 80);
    only_waiters_go_on<<<1, 128>>>(data, 80);
}

static test_case only_a_twin("no_faults", no_faults);
