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

// Each warp, or each block, takes one of the locks.
template <bool within_block>
__global__ void count_under_locks(int *global_locks, int *global_count, unsigned lock_count)
{
    __shared__ int shared_locks[2], shared_count;
    shared_locks[threadIdx.x % 2] = shared_count = 0;
    __syncthreads();
    int *lock = within_block ? &shared_locks[threadIdx.x / 64 % lock_count] : &global_locks[blockIdx.x % lock_count];
    for (bool done = threadIdx.x % 64 != 0; !done;) {
        if (atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            *(within_block ? &shared_count : global_count) += 1; // two_locks: race, two_shared_locks: race
            __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
}

CASE(two_locks)
{
    array<int> locks(2, ZEROS), count(1, ZEROS);
    count_under_locks<false><<<8, 128>>>(locks, count, fixed ? 1 : 2);
    MUST(!fixed || count.at(0) == 16);
}

CASE(two_shared_locks)
{
    count_under_locks<true><<<2, 256>>>(nullptr, nullptr, fixed ? 1 : 2);
}

// Blocks 0 and 1 make values. Blocks 2 and 3 pass on the word of one each, and the last block waits for one of those.
__global__ void relay(int *values, volatile int *ready, int awaited)
{
    if (blockIdx.x < 2) {
        values[global_id()] = 7; // wrong_flag: race
        __threadfence();
        __syncthreads();
    } else if (threadIdx.x == 0) {
        while (!ready[blockIdx.x < 4 ? blockIdx.x - 2 : awaited])
            continue;
    }
    if (threadIdx.x == 0)
        ready[blockIdx.x] = 1;
    __syncthreads();
    if (blockIdx.x == 4)
        values[global_id()] = values[threadIdx.x]; // wrong_flag: race
}

CASE(wrong_flag)
{
    array<int> values(5 * 64), ready(5, ZEROS);
    relay<<<5, 64>>>(values, ready, fixed ? 2 : 3);
    MUST(!fixed || values.at(4 * 64) == 7);
}

__global__ void stamp_bytes(char *bytes, unsigned spied)
{
    if (blockIdx.x == 0)
        bytes[threadIdx.x] = 9; // byte_of_a_word: race
    else if (threadIdx.x == 0)
        bytes[101] = bytes[spied]; // byte_of_a_word: race
}

CASE(byte_of_a_word)
{
    array<char> bytes(128, ZEROS);
    stamp_bytes<<<2, 63>>>(bytes, fixed ? 63 : 1);
}

struct particle {
    float x, y, z;
};

struct cloud {
    int shift;
    const particle *in;
    particle *out;
};

__constant__ cloud constant_cloud;

static __device__ void move(const cloud &points)
{
    const particle *from = &points.in[global_id() + points.shift];
    particle *to = &points.out[global_id()];
    particle p = *from; // members: race, through_constant: race, reader_in_struct: race, reader_in_constant: race
    *to = {p.y, p.z, p.x + 1}; // members: race, through_constant: race
}

__global__ void move_cloud(cloud points)
{
    move(points);
}

__global__ void move_constant_cloud()
{
    move(constant_cloud);
}

CASE(members)
{
    array<particle> points(256);
    move_cloud<<<2, 64>>>({fixed ? 128 : 64, points, points});
}

CASE(through_constant)
{
    array<particle> in(256), out(256);
    cloud points = {64, in, fixed ? out.data : in.data};
    HIP(hipMemcpyToSymbol(HIP_SYMBOL(constant_cloud), &points, sizeof points));
    move_constant_cloud<<<2, 64>>>();
}

// The bytes after those that the kernel read are free for the other stream.
CASE(reader_in_struct)
{
    array<particle> in(256), out(256);
    stream first, second;
    move_cloud<<<1, 100, 0, first>>>({0, in, out});
    HIP(hipMemsetAsync(&in.data[fixed ? 100 : 99].z, 0, sizeof(float), second)); // reader_in_struct: race
}

CASE(reader_in_constant)
{
    array<particle> in(256), out(256);
    stream first, second;
    cloud points = {0, in, out};
    HIP(hipMemcpyToSymbol(HIP_SYMBOL(constant_cloud), &points, sizeof points));
    move_constant_cloud<<<1, 100, 0, first>>>();
    HIP(hipMemsetAsync(&in.data[fixed ? 100 : 0].x, 0, sizeof(float), second)); // reader_in_constant: race
}

// The kernel changes the pointer that it then writes through.
__global__ void redirect(int **target, int *data, int shift)
{
    *target = data;
    __syncthreads();
    int value = data[threadIdx.x + shift]; // changed_pointer: race
    (*target)[threadIdx.x] = -value;       // changed_pointer: race
}

CASE(changed_pointer)
{
    array<int> data(256), other(256);
    array<int *> target(1);
    HIP(hipMemcpy(target, &other.data, sizeof other.data, hipMemcpyHostToDevice));
    redirect<<<1, 128>>>(target, data, fixed ? 128 : 64);
}

__global__ void copy_first(const int *in, int *out)
{
    *out = in[0]; // early_reader: race, earlier_writer: race
}

__global__ void copy_second(const int *in, int *out)
{
    *out = in[1];
}

// Enough launches come between for the record of reads to be tidied.
CASE(early_reader)
{
    array<int> in(4), out(1);
    stream reader, writer;
    for (int round = 0; round < 700; round++)
        (round == 100 ? copy_first : copy_second)<<<1, 1, 0, reader>>>(in, out);
    HIP(hipMemsetAsync(in + (fixed ? 2 : 0), 0, sizeof(int), writer)); // early_reader: race
}

__global__ void rotate_late(int *data, bool waits)
{
    if (blockIdx.x)
        return;
    for (int round = 0; round < 200; round++)
        __syncthreads();
    int next = data[threadIdx.x ^ 64]; // after_many_barriers: race
    if (waits)
        __syncthreads();
    data[threadIdx.x] = next; // after_many_barriers: race
}

CASE(after_many_barriers)
{
    array<int> data(128);
    rotate_late<<<1 << 18, 128>>>(data, fixed);
}

// The reader comes after the last stream to write the allocation, but not after the one before.
CASE(earlier_writer)
{
    array<int> data(4), out(1);
    stream first, second;
    HIP(hipMemsetAsync(data + (fixed ? 2 : 0), 0, sizeof(int), first)); // earlier_writer: race
    HIP(hipMemsetAsync(data + 1, 0, sizeof(int), second));
    copy_first<<<1, 1, 0, second>>>(data, out);
}

__global__ void tell_warp(int *data, bool waits)
{
    __shared__ int news;
    if (threadIdx.x == 0)
        news = data[0]; // first_lane_to_all: lane-race
    if (waits)
        __syncwarp();
    data[32 + threadIdx.x] = news; // first_lane_to_all: lane-race
}

CASE(first_lane_to_all)
{
    array<int> data(64);
    tell_warp<<<1, 32>>>(data, fixed);
}

__global__ void tally(int *count)
{
    atomicAdd(count, 1); // atomics_and_fill: race
}

CASE(atomics_and_fill)
{
    array<int> count(1);
    stream first, second;
    HIP(hipMemsetAsync(count, 0, sizeof(int), first)); // atomics_and_fill: race
    if (fixed)
        order(first, second);
    tally<<<2, 64, 0, first>>>(count);
    tally<<<2, 64, 0, second>>>(count);
}
