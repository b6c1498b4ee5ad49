// Overruns of local and module variables, through pointers whose base is not plain to see.
#include "cases.h"

__global__ void choose_local(int *out, int count)
{
    int even[4] = {}, odd[4] = {};
    int *own = threadIdx.x % 2 ? odd : even;
    for (int k = 0; k < count; k++)
        own[k] = out[threadIdx.x]; // chosen_local: out-of-bounds
    out[threadIdx.x] = even[threadIdx.x % 4] + odd[threadIdx.x % 4];
}

static void expect_unchanged(const array<int> &out)
{
    for (int i = 0; i < 64; i++)
        MUST(out.at(i) == i + 1);
}

CASE(chosen_local)
{
    array<int> out(64);
    choose_local<<<1, 64>>>(out, fixed ? 4 : 9);
    expect_unchanged(out);
}

__global__ void store_pointers(int *out, int index)
{
    int first[4] = {}, second[6] = {};
    int *rows[2] = {first, second};
    first[3] = second[3] = out[threadIdx.x];
    __syncthreads();
    rows[threadIdx.x % 2][index] = 0; // stored_local: out-of-bounds, local_underrun: out-of-bounds
    __syncthreads();
    out[threadIdx.x] = (first[3] + second[3]) / 2;
}

CASE(stored_local)
{
    array<int> out(64);
    store_pointers<<<1, 64>>>(out, fixed ? 2 : 4);
    expect_unchanged(out);
}

CASE(local_underrun)
{
    array<int> out(64);
    store_pointers<<<1, 64>>>(out, fixed ? 0 : -1);
    expect_unchanged(out);
}

__device__ void clear_down(int *values, int count)
{
    if (count > 0) {
        values[count - 1] = 0; // passed_local: out-of-bounds, passed_variable: out-of-bounds
        clear_down(values, count - 1);
    }
}

// The longest overrun crosses several other lanes' variables.
__global__ void pass_local(int *out, int count)
{
    int values[8], kept[2] = {out[threadIdx.x], out[threadIdx.x]};
    clear_down(values, threadIdx.x == 5 ? count : 8);
    clear_down(kept, 1);
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x % 8] + (threadIdx.x == 5 ? 6 : kept[1]);
}

CASE(passed_local)
{
    array<int> out(64);
    pass_local<<<1, 64>>>(out, fixed ? 8 : 500);
    expect_unchanged(out);
}

static __device__ int element(const int *values, int index)
{
    return values[index]; // constant_index: out-of-bounds
}

template <int index> __global__ void index_by_constant(int *out)
{
    int values[4] = {1, 2, 3, 4};
    out[threadIdx.x] = element(values, index);
}

CASE(constant_index)
{
    array<int> out(64);
    (fixed ? index_by_constant<3> : index_by_constant<4>)<<<1, 64>>>(out);
}

template <int count> __global__ void unroll(int *out)
{
    int values[4];
#pragma unroll
    for (int k = 0; k < count; k++)
        values[k] = out[threadIdx.x]; // unrolled: out-of-bounds
    out[threadIdx.x] = values[3];
}

CASE(unrolled)
{
    array<int> out(64);
    (fixed ? unroll<4> : unroll<5>)<<<1, 64>>>(out);
    expect_unchanged(out);
}

__device__ int before[16], middle[16], after[16];
__constant__ int low[8], high[8];

__global__ void choose_variable(int *out, int index)
{
    const int *table = threadIdx.x % 2 ? high : low;
    out[threadIdx.x] = table[index * (threadIdx.x % 2 == 0)]; // chosen_variable: out-of-bounds
}

CASE(chosen_variable)
{
    array<int> out(64);
    choose_variable<<<1, 64>>>(out, fixed ? 7 : 8);
}

__global__ void store_variables(int *out, int index)
{
    const int *starts[2] = {before, middle}, *ends[2] = {before + 16, middle + 16};
    out[threadIdx.x] = starts[threadIdx.x % 2][index] + after[0]; // stored_variable: out-of-bounds
    out[threadIdx.x] += ends[threadIdx.x % 2][-1];
}

CASE(stored_variable)
{
    array<int> out(64);
    store_variables<<<1, 64>>>(out, fixed ? 15 : 16);
}

__device__ int *tables[2] = {middle, before};

__global__ void use_table(int *out, int index)
{
    out[threadIdx.x] = tables[threadIdx.x % 2][index]; // table_of_variables: out-of-bounds
}

CASE(table_of_variables)
{
    array<int> out(64);
    use_table<<<1, 64>>>(out, fixed ? 15 : 16);
}

__global__ void pass_variable(int count)
{
    clear_down(before, count);
    clear_down(middle, 16);
}

CASE(passed_variable)
{
    pass_variable<<<1, 1>>>(fixed ? 16 : 17);
}

// Code that counts from one.
__global__ void shift_variables(int *out, int index)
{
    const int *from_one[2] = {middle - 1, after - 1};
    out[threadIdx.x] = from_one[threadIdx.x % 2][index];
    out[threadIdx.x] += before[index]; // shifted: out-of-bounds
}

CASE(shifted)
{
    array<int> out(64);
    shift_variables<<<1, 64>>>(out, fixed ? 15 : 16);
}

static __device__ const int &smaller(const int &a, const int &b)
{
    return a < b ? a : b;
}

static __device__ const int &at_most(const int &value, int most)
{
    return smaller(value, most);
}

__global__ void dangle(int *out, int most)
{
    int value = out[threadIdx.x];
    out[threadIdx.x] = at_most(value, most); // after_return: use-after-free
}

CASE(after_return)
{
    array<int> out(64);
    dangle<<<1, 64>>>(out, fixed ? 100 : 50);
}

__device__ void lend(int **borrower, int depth, int *lasting)
{
    int own[2] = {1, 2};
    *borrower = lasting ? lasting : own;
    if (depth)
        lend(borrower, depth - 1, lasting);
}

__global__ void borrow(int *out, bool lasts)
{
    int *borrowed, lasting[2] = {};
    lend(&borrowed, (int)threadIdx.x / 64, lasts ? lasting : nullptr);
    borrowed[1] = 3; // after_call: use-after-free
    out[threadIdx.x] = lasting[1];
}

CASE(after_call)
{
    array<int> out(64);
    borrow<<<1, 64>>>(out, fixed);
}
