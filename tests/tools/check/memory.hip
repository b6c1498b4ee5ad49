// Faults of single accesses, and of the host.
#include "cases.h"

__global__ void scale(const int *in, int *out, int count)
{
    int i = global_id();
    if (i < count)
        out[i] = 2 * in[i]; // global_overrun: out-of-bounds
}

CASE(global_overrun)
{
    array<int> in(1024), out(1000);
    scale<<<4, 256>>>(in, out, fixed ? 1000 : 1024);
    MUST(out.at(999) == 2000);
}

__global__ void difference(const int *in, int *out, int first)
{
    int i = global_id();
    if (i >= first)
        out[i] = in[i] - in[i - 1]; // global_underrun: out-of-bounds
}

CASE(global_underrun)
{
    array<int> in(256), out(256);
    difference<<<1, 256>>>(in, out, fixed);
}

__global__ void gather(const int *in, const int *indices, int *out, int factor)
{
    out[global_id()] = in[indices[global_id()] * factor]; // far_gather: out-of-bounds
}

CASE(far_gather)
{
    array<int> in(256), indices(64), out(64);
    gather<<<1, 64>>>(in, indices, out, fixed ? 1 : 100003);
}

__global__ void count_bytes(const unsigned char *in, int *bins, int mask)
{
    atomicAdd(&bins[in[global_id()] & mask], 1); // atomic_overrun: out-of-bounds
}

CASE(atomic_overrun)
{
    array<unsigned char> in(256);
    array<int> bins(64, ZEROS);
    count_bytes<<<1, 256>>>(in, bins, fixed ? 63 : 255);
}

struct record {
    int fields[40];
};

__global__ void copy_records(const record *in, record *out)
{
    out[threadIdx.x] = in[threadIdx.x]; // struct_overrun: out-of-bounds
}

CASE(struct_overrun)
{
    array<record> in(9), out(8);
    copy_records<<<1, fixed ? 8 : 9>>>(in, out);
}

__global__ void shift_tile(int *out, int wrap)
{
    __shared__ int tile[64], neighbour[64];
    tile[threadIdx.x] = neighbour[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[(threadIdx.x + 1) % wrap] + neighbour[0]; // shared_overrun: out-of-bounds
}

CASE(shared_overrun)
{
    array<int> out(64);
    shift_tile<<<1, 64>>>(out, fixed ? 64 : 65);
}

__global__ void fill_dynamic(int *out)
{
    extern __shared__ int room[];
    room[threadIdx.x] = 1; // dynamic_shared_overrun: out-of-bounds
    __syncthreads();
    out[threadIdx.x] = room[0];
}

CASE(dynamic_shared_overrun)
{
    array<int> out(64);
    fill_dynamic<<<1, 64, fixed ? 64 * sizeof(int) : 64>>>(out);
}

__global__ void choose_tile(int *out, int step)
{
    __shared__ int even[32], odd[32];
    int *tile = threadIdx.x % 2 ? odd : even;
    tile[threadIdx.x / 2 + step] = 1; // chosen_shared_overrun: out-of-bounds
    __syncthreads();
    out[threadIdx.x] = tile[step];
}

CASE(chosen_shared_overrun)
{
    array<int> out(64);
    choose_tile<<<1, 64>>>(out, !fixed);
}

__constant__ int weights[8], after_weights[8];

__global__ void weigh(int *out, int count)
{
    out[threadIdx.x] = weights[threadIdx.x % count] + after_weights[0]; // constant_overrun: out-of-bounds
}

CASE(constant_overrun)
{
    array<int> out(32);
    weigh<<<1, 32>>>(out, fixed ? 8 : 9);
}

__device__ int table[32], after_table[32];

__global__ void look_up(const int *entries, int *out)
{
    out[threadIdx.x] = entries[threadIdx.x] + after_table[0]; // variable_overrun: out-of-bounds
}

CASE(variable_overrun)
{
    array<int> out(64);
    void *entries;
    HIP(hipGetSymbolAddress(&entries, table));
    look_up<<<1, fixed ? 32 : 33>>>((const int *)entries, out);
}

__global__ void sum_local(int *out, int count)
{
    int local[8] = {};
    for (int k = 0; k < count; k++)
        local[k] = out[threadIdx.x] + k; // private_overrun: out-of-bounds
    out[threadIdx.x] = local[threadIdx.x % 8];
}

CASE(private_overrun)
{
    array<int> out(64);
    sum_local<<<1, 64>>>(out, fixed ? 8 : 9);
    MUST(out.at(7) == 15);
}

__device__ __noinline__ void fill_with(int *values, int count, int value)
{
    for (int k = 0; k < count; k++)
        values[k] = value * k + count / (k + 1); // private_overrun_in_call: out-of-bounds
}

__global__ void fill_local(int *out, int count)
{
    int local[8];
    fill_with(local, count, out[threadIdx.x]);
    out[threadIdx.x] = local[threadIdx.x % 8];
}

CASE(private_overrun_in_call)
{
    array<int> out(64);
    fill_local<<<1, 64>>>(out, fixed ? 8 : 9);
}

__global__ void increment(int *data)
{
    data[global_id()]++; // host_pointer: out-of-bounds
}

CASE(host_pointer)
{
    static int data[64];
    if (fixed)
        HIP(hipHostRegister(data, sizeof data, hipHostRegisterDefault));
    increment<<<1, 64>>>(data);
    (void)hipDeviceSynchronize();
    if (fixed)
        HIP(hipHostUnregister(data));
}

__global__ void clear(int *data)
{
    data[global_id()] = 0; // freed: use-after-free, freed_in_stream: use-after-free
}

CASE(freed)
{
    int *old, *fresh;
    HIP(hipMalloc(&old, 256));
    HIP(hipFree(old));
    HIP(hipMalloc(&fresh, 256));
    clear<<<1, 64>>>(fixed ? fresh : old);
    (void)hipFree(fresh);
}

CASE(freed_in_stream)
{
    stream work;
    int *data;
    HIP(hipMallocAsync(&data, 256, work));
    if (fixed)
        clear<<<1, 64, 0, work>>>(data);
    HIP(hipFreeAsync(data, work));
    if (!fixed)
        clear<<<1, 64, 0, work>>>(data);
}

__global__ void use_heap(int *out, bool frees_early, int index, bool frees_late)
{
    int *block = (int *)malloc(4 * sizeof(int)); // heap_leak: leak
    block[0] = 1;
    block[index] = 2; // heap_overrun: out-of-bounds
    if (frees_early)
        free(block);
    out[threadIdx.x] = block[0]; // heap_freed: use-after-free
    if (frees_late)
        free(block);
}

CASE(heap_freed)
{
    array<int> out(32);
    use_heap<<<1, 32>>>(out, !fixed, 3, fixed);
}

CASE(heap_overrun)
{
    array<int> out(32);
    use_heap<<<1, 32>>>(out, false, fixed ? 3 : 4, true);
}

CASE(heap_leak)
{
    array<int> out(32);
    use_heap<<<1, 32>>>(out, false, 3, fixed);
}

__global__ void load_word(const char *bytes, int *out)
{
    out[threadIdx.x] = ((const int *)bytes)[threadIdx.x]; // misaligned_word: misaligned
}

CASE(misaligned_word)
{
    array<char> bytes(256);
    array<int> out(32);
    load_word<<<1, 32>>>(bytes + (fixed ? 4 : 2), out);
}

__global__ void load_vector(const float *in, float *out)
{
    float4 four = ((const float4 *)in)[threadIdx.x]; // misaligned_vector: misaligned
    out[threadIdx.x] = four.x + four.y + four.z + four.w;
}

CASE(misaligned_vector)
{
    array<float> in(256), out(32);
    load_vector<<<1, 32>>>(in + (fixed ? 4 : 1), out);
}

__global__ void accumulate(const int *in, int *out)
{
    out[global_id()] += in[global_id()]; // unwritten_global: uninitialized, unwritten_copy: uninitialized
}

CASE(unwritten_global)
{
    array<int> in(256), out(256, UNWRITTEN);
    HIP(hipMemset(out, 0, fixed ? 256 * sizeof(int) : 256));
    accumulate<<<1, 256>>>(in, out);
}

CASE(unwritten_copy)
{
    array<int> first(256, fixed ? ZEROS : UNWRITTEN), second(256, UNWRITTEN), out(256);
    HIP(hipMemcpy(second, first, 256 * sizeof(int), hipMemcpyDeviceToDevice));
    accumulate<<<1, 256>>>(second, out);
}

__global__ void total(int *sum)
{
    atomicAdd(sum, 1); // unwritten_counter: uninitialized
}

CASE(unwritten_counter)
{
    array<int> sum(1, fixed ? ZEROS : UNWRITTEN);
    total<<<1, 32>>>(sum);
}

// Only the second block leaves part of its tile unwritten, where the first has left values.
__global__ void reverse(int *data, int count)
{
    __shared__ int tile[64];
    if (global_id() < count)
        tile[threadIdx.x] = data[global_id()];
    __syncthreads();
    data[global_id()] = tile[63 - threadIdx.x]; // unwritten_shared: uninitialized
}

CASE(unwritten_shared)
{
    array<int> data(128);
    reverse<<<2, 64>>>(data, fixed ? 128 : 100);
}

CASE(host_reads)
{
    array<int> data(16);
    int *pointer = data;
    MUST((fixed ? data.at(3) : pointer[3]) == 4); // host_reads: host-access
}

CASE(host_writes)
{
    array<int> data(64);
    int *managed, *pointer = data;
    HIP(hipMallocManaged(&managed, 64 * sizeof(int)));
    clear<<<1, 64>>>(data);
    volatile int *target = fixed ? managed : pointer;
    target[0] = 1; // host_writes: host-access
#ifndef __x86_64__ // the memory stays open until the next command
    clear<<<1, 64>>>(data);
#endif
    target[1] = 2; // host_writes: host-access
    HIP(hipFree(managed));
}

CASE(leak)
{
    for (int round = 0; round < 3; round++) {
        void *data;
        HIP(hipMalloc(&data, 1000)); // leak: leak
        if (fixed)
            HIP(hipFree(data));
    }
}
