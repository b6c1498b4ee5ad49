// Faults between threads, and between streams.
#include "cases.h"

__global__ void rotate(int *data, bool waits)
{
    __shared__ int tile[128];
    tile[threadIdx.x] = data[threadIdx.x]; // missing_barrier: race
    if (waits)
        __syncthreads();
    data[threadIdx.x] = tile[(threadIdx.x + 64) % 128]; // missing_barrier: race
}

CASE(missing_barrier)
{
    array<int> data(128);
    rotate<<<1, 128>>>(data, fixed);
}

__global__ void sum_tiles(const int *in, int *out, bool waits)
{
    __shared__ int tile[128];
    int sum = 0;
    for (int start = 0; start < 512; start += 128) {
        tile[threadIdx.x] = in[start + threadIdx.x]; // missing_second_barrier: race
        __syncthreads();
        sum += tile[127 - threadIdx.x]; // missing_second_barrier: race
        if (waits)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}

CASE(missing_second_barrier)
{
    array<int> in(512), out(128);
    sum_tiles<<<1, 128>>>(in, out, fixed);
}

__global__ void scan_warp(int *data, bool waits)
{
    __shared__ int sums[32];
    int lane = (int)threadIdx.x;
    sums[lane] = data[lane];
    __syncwarp();
    int sum = sums[lane] + (lane ? sums[lane - 1] : 0); // between_lanes: lane-race
    if (waits)
        __syncwarp();
    sums[lane] = sum; // between_lanes: lane-race
    __syncwarp();
    data[lane] = sums[31 - lane];
}

CASE(between_lanes)
{
    array<int> data(32);
    scan_warp<<<1, 32>>>(data, fixed);
}

__global__ void exchange_volatile(int *data, int distance)
{
    __shared__ volatile int tile[128];
    tile[threadIdx.x] = data[threadIdx.x];            // volatile_between_warps: race
    data[threadIdx.x] = tile[threadIdx.x ^ distance]; // volatile_between_warps: race
}

CASE(volatile_between_warps)
{
    array<int> data(128);
    exchange_volatile<<<1, 128>>>(data, fixed ? 16 : 64);
}

__global__ void count_in_shared(int *out, bool waits)
{
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0; // atomic_before_barrier: race, atomic_before_barrier: lane-race
    if (waits)
        __syncthreads();
    atomicAdd(&count, 1); // atomic_before_barrier: race, atomic_before_barrier: lane-race
    __syncthreads();
    out[threadIdx.x] = count;
}

CASE(atomic_before_barrier)
{
    array<int> out(128);
    count_in_shared<<<1, 128>>>(out, fixed);
}

__global__ void shift_bytes(unsigned char *data, bool waits)
{
    unsigned char next = data[(threadIdx.x + 1) % 128]; // bytes: race, bytes: lane-race
    if (waits)
        __syncthreads();
    data[threadIdx.x] = next; // bytes: race, bytes: lane-race
}

CASE(bytes)
{
    array<unsigned char> data(128);
    shift_bytes<<<1, 128>>>(data, fixed);
}

__global__ void count_blocks(int *count, bool atomically)
{
    if (threadIdx.x == 0 && atomically)
        atomicAdd(count, 1);
    else if (threadIdx.x == 0)
        *count += 1; // between_blocks: race
}

CASE(between_blocks)
{
    array<int> count(1, ZEROS);
    count_blocks<<<8, 64>>>(count, fixed);
}

__global__ void overwrite(int *out, int factor)
{
    *out = 7 + global_id() * factor; // different_values: race, different_values: lane-race
}

CASE(different_values)
{
    array<int> out(1);
    overwrite<<<64, 64>>>(out, !fixed);
}

__global__ void smooth(const int *in, int *out, int count)
{
    int i = global_id();
    if (i > 0 && i + 1 < count)
        out[i] = in[i - 1] + in[i + 1]; // stencil_in_place: race, stencil_in_place: lane-race
}

CASE(stencil_in_place)
{
    array<int> in(1024), out(1024);
    smooth<<<4, 256>>>(in, fixed ? out.data : in.data, 1024);
}

__global__ void last_block_sums(int *parts, unsigned *done, int *sum, bool fences)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = (int)blockIdx.x; // missing_fence: race
        if (fences)
            __threadfence();
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x)
        atomicAdd(sum, parts[threadIdx.x]); // missing_fence: race
    if (is_last && threadIdx.x == 0)
        *done = 0;
}

CASE(missing_fence)
{
    array<int> parts(16), sum(1, ZEROS);
    array<unsigned> done(1, ZEROS);
    last_block_sums<<<16, 64>>>(parts, done, sum, fixed);
    MUST(!fixed || sum.at(0) == 120);
}

__global__ void count_locked(int *lock, int *count, int careless_block)
{
    bool locks = (int)blockIdx.x != careless_block;
    for (bool done = threadIdx.x != 0; !done;) {
        if (!locks || atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            *count += 1; // lock_not_taken: race
            __threadfence();
            if (locks)
                atomicExch(lock, 0);
            done = true;
        }
    }
}

CASE(lock_not_taken)
{
    array<int> lock(1, ZEROS), count(1, ZEROS);
    count_locked<<<8, 64>>>(lock, count, fixed ? -1 : 5);
    MUST(!fixed || count.at(0) == 8);
}

__global__ void produce(int *data)
{
    int i = global_id();
    data[i] = -i; // two_streams: race, copy_and_kernel: race, non_blocking_stream: race, overwritten: race
}

__global__ void consume(const int *in, int *out)
{
    int i = global_id();
    out[i] = in[i]; // two_streams: race, non_blocking_stream: race, overwritten: race, early_free: use-after-free
}

static void order(hipStream_t earlier, hipStream_t later)
{
    hipEvent_t event;
    HIP(hipEventCreate(&event));
    HIP(hipEventRecord(event, earlier));
    HIP(hipStreamWaitEvent(later, event, 0));
    HIP(hipEventDestroy(event));
}

CASE(two_streams)
{
    array<int> data(256), out(256);
    stream first, second;
    produce<<<1, 256, 0, first>>>(data);
    if (fixed)
        order(first, second);
    consume<<<1, 256, 0, second>>>(data, out);
}

CASE(non_blocking_stream)
{
    array<int> data(256), out(256);
    stream other(fixed ? hipStreamDefault : hipStreamNonBlocking);
    produce<<<1, 256>>>(data);
    consume<<<1, 256, 0, other>>>(data, out);
}

CASE(overwritten)
{
    array<int> data(256), out(256);
    stream other(hipStreamNonBlocking);
    consume<<<1, 256>>>(data, out);
    if (fixed)
        order(nullptr, other);
    produce<<<1, 256, 0, other>>>(data);
}

CASE(copy_and_kernel)
{
    array<int> data(256), out(256);
    stream first, second;
    produce<<<1, 256, 0, first>>>(data);
    if (fixed)
        HIP(hipStreamSynchronize(first));
    HIP(hipMemcpyAsync(out, data, 1024, hipMemcpyDeviceToDevice, second)); // copy_and_kernel: race
}

CASE(early_free)
{
    array<int> out(256);
    stream first, second;
    int *data;
    HIP(hipMallocAsync(&data, 1024, first));
    HIP(hipMemsetAsync(data, 0, 1024, first));
    order(first, second);
    consume<<<1, 256, 0, second>>>(data, out);
    if (fixed)
        order(second, first);
    HIP(hipFreeAsync(data, first)); // early_free: use-after-free
}

__global__ void split(int *data, unsigned boundary)
{
    if (threadIdx.x < boundary) {
        data[threadIdx.x] = 1;
        __syncthreads(); // warps_at_two_barriers: barrier-divergence, lanes_at_two_barriers: barrier-divergence
    } else {
        __syncthreads(); // warps_at_two_barriers: barrier-divergence, lanes_at_two_barriers: barrier-divergence
        data[threadIdx.x] = 2;
    }
}

CASE(warps_at_two_barriers)
{
    array<int> data(128);
    split<<<1, 128>>>(data, fixed ? 128 : 64);
}

CASE(lanes_at_two_barriers)
{
    array<int> data(32);
    split<<<1, 32>>>(data, fixed ? 0 : 16);
}

__global__ void uneven_loop(int *data, unsigned count)
{
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        data[i]++;
        __syncthreads(); // uneven_trips: barrier-divergence
    }
    __syncthreads(); // uneven_trips: barrier-divergence
}

CASE(uneven_trips)
{
    array<int> data(256);
    uneven_loop<<<1, 128>>>(data, fixed ? 256 : 200);
}

__global__ void broadcast(int *data, unsigned mask)
{
    if (threadIdx.x < 16)
        data[threadIdx.x] = __shfl_sync(mask, data[threadIdx.x], 0); // absent_lanes: barrier-divergence
}

CASE(absent_lanes)
{
    array<int> data(32);
    broadcast<<<1, 32>>>(data, fixed ? 0xffff : 0xffffffff);
}

__global__ void vote(int *data, unsigned mask)
{
    if (threadIdx.x % 2)
        data[threadIdx.x] = (int)__ballot_sync(mask, data[threadIdx.x] > 8); // busy_lanes: barrier-divergence
    else
        data[threadIdx.x] = 0;
}

CASE(busy_lanes)
{
    array<int> data(32);
    vote<<<1, 32>>>(data, fixed ? 0xaaaaaaaa : 0xffffffff);
}

__global__ void stamp(int *data, int value)
{
    data[global_id()] = value; // graph_branches: race
}

CASE(graph_branches)
{
    array<int> data(128);
    stream first, second;
    hipGraph_t graph;
    hipGraphExec_t exec;
    HIP(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    stamp<<<1, 128, 0, first>>>(data, 0);
    order(first, second);
    stamp<<<1, 64, 0, first>>>(data, 1);
    stamp<<<1, 64, 0, second>>>(data + (fixed ? 64 : 32), 2);
    order(second, first);
    stamp<<<1, 128, 0, first>>>(data, 3);
    HIP(hipStreamEndCapture(first, &graph));
    HIP(hipGraphInstantiateWithFlags(&exec, graph, 0));
    HIP(hipGraphLaunch(exec, first));
    HIP(hipGraphLaunch(exec, second));
    MUST(data.at(40) == 3);
    HIP(hipGraphExecDestroy(exec));
    HIP(hipGraphDestroy(graph));
}
