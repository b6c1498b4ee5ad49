// Unwritten values, and overruns of variables through pointers whose base is not plain to see.
#include "cases.h"

template <bool fixed> __global__ void add_up(const float *in, float *out, int count)
{
    float sum;
    if (fixed)
        sum = 0;
    for (int k = 0; k < count; k++)
        sum += in[k];
    out[threadIdx.x] = sum; // scalar: uninitialized
}

#define LAUNCH(kernel, ...) (fixed ? kernel<true> : kernel<false>)<<<1, 64>>>(__VA_ARGS__)

CASE(scalar)
{
    array<float> in(8, ZEROS), out(64);
    LAUNCH(add_up, in, out, 8);
}

static __device__ unsigned char to_byte(float level)
{
    int rounded = (int)(level * 255.5f);
    return (unsigned char)(rounded > 255 ? 255 : rounded);
}

__global__ void shade(const float *levels, unsigned char *image)
{
    image[threadIdx.x] = to_byte(levels[threadIdx.x]); // pixels: uninitialized
}

CASE(pixels)
{
    array<float> levels(64, fixed ? ZEROS : UNWRITTEN);
    array<unsigned char> image(64);
    shade<<<1, 64>>>(levels, image);
}

__global__ void mark_some(int *out, unsigned known)
{
    bool wanted;
    if (threadIdx.x < known)
        wanted = threadIdx.x % 2;
    if (wanted) // branch: uninitialized
        out[threadIdx.x] = 0;
}

CASE(branch)
{
    array<int> out(64);
    mark_some<<<1, 64>>>(out, fixed ? 64 : 63);
    MUST(out.at(1) == 0 && out.at(2) == 3);
}

__global__ void test_first(int *out, unsigned valid, unsigned tested)
{
    __shared__ int tile[64];
    if (threadIdx.x < valid)
        tile[threadIdx.x] = 1;
    int own = tile[threadIdx.x];                            // tested_first: uninitialized
    if (own > 0 && threadIdx.x % 2 && threadIdx.x < tested) // tested_first: uninitialized
        out[threadIdx.x] = 0;
    if (own < 0 || threadIdx.x >= valid)
        return;
    out[64 + threadIdx.x] = 0;
}

CASE(tested_first)
{
    array<int> out(128);
    test_first<<<1, 64>>>(out, 10, fixed ? 10 : 12);
    MUST(out.at(8) == 9 && out.at(9) == 0 && out.at(13) == 14 && out.at(73) == 0 && out.at(74) == 75);
}

__global__ void look_up(const int *in, int *out, unsigned known)
{
    int index;
    if (threadIdx.x < known)
        index = 3;
    int found = in[index]; // address: uninitialized
    out[threadIdx.x] = found;
}

CASE(address)
{
    array<int> in(8), out(64);
    look_up<<<1, 64>>>(in, out, fixed ? 64 : 5);
    MUST(out.at(4) == 4);
}

__global__ void count_up(int *total, unsigned known, bool prints)
{
    int amount;
    if (threadIdx.x < known)
        amount = 1;
    if (prints)
        printf("%.0d", amount / 2); // printed: uninitialized
    else
        atomicAdd(total, amount); // atomic: uninitialized
}

CASE(atomic)
{
    array<int> total(1, ZEROS);
    count_up<<<1, 64>>>(total, fixed ? 64 : 60, false);
}

CASE(printed)
{
    count_up<<<1, 2>>>(nullptr, fixed ? 2 : 1, true);
}

__global__ void pick(const int *in, int *out, int count)
{
    int values[24];
    for (int k = 0; k < count; k++)
        values[k] = in[k];
    out[threadIdx.x] = values[threadIdx.x % 24]; // indexed_array: uninitialized
}

CASE(indexed_array)
{
    array<int> in(24), out(64);
    pick<<<1, 64>>>(in, out, fixed ? 24 : 23);
    MUST(out.at(22) == 23);
}

struct particle {
    char kind;
    double mass;
    unsigned charge : 3, spin : 2;
};

template <bool fixed> __device__ particle make_particle()
{
    particle made;
    made.kind = 1;
    made.charge = 2;
    if (fixed)
        made.mass = made.spin = 1;
    return made;
}

template <bool fixed> __global__ void weigh(double *out, bool spins)
{
    particle own = make_particle<fixed>(), copy = own;
    out[threadIdx.x] = copy.kind + copy.charge;
    if (spins)
        out[threadIdx.x] = copy.spin; // bit_field: uninitialized
    else
        out[threadIdx.x] = copy.mass; // member: uninitialized
}

CASE(member)
{
    array<double> out(64);
    LAUNCH(weigh, out, false);
}

CASE(bit_field)
{
    array<double> out(64);
    LAUNCH(weigh, out, true);
}

__global__ void each_trip(int *out, int known)
{
    for (int k = 0; k < 4; k++) {
        int value;
        if (k < known)
            value = k;
        out[4 * threadIdx.x + k] = value; // in_loop: uninitialized
    }
}

CASE(in_loop)
{
    array<int> out(256);
    each_trip<<<1, 64>>>(out, fixed ? 4 : 1);
}

__device__ int descend(int *out, int depth, int given, bool returns)
{
    int result;
    if (depth)
        return descend(out, depth - 1, given, returns) + 1;
    if (returns)
        result = 1;
    *out = given; // argument: uninitialized
    return result;
}

__global__ void recur(int *out, bool gives, bool returns)
{
    int given;
    if (gives)
        given = 7;
    int result = descend(&out[threadIdx.x], (int)threadIdx.x % 3, given, returns);
    out[64 + threadIdx.x] = result; // result: uninitialized
}

CASE(argument)
{
    array<int> out(128);
    recur<<<1, 64>>>(out, fixed, true);
    MUST(out.at(66) == 3);
}

CASE(result)
{
    array<int> out(128);
    recur<<<1, 64>>>(out, true, fixed);
    MUST(out.at(2) == 7);
}

__device__ void fill_down(int *values, int count)
{
    if (count) {
        values[count - 1] = count;
        fill_down(values, count - 1);
    }
}

__device__ int sum_down(const int *values, int count)
{
    return count ? values[count - 1] + sum_down(values, count - 1) : 0;
}

__global__ void through_calls(int *out, int filled)
{
    int values[6];
    fill_down(values, filled);
    out[threadIdx.x] = values[threadIdx.x % 4];
    out[threadIdx.x] += sum_down(values, 6); // passed_array: uninitialized
}

CASE(passed_array)
{
    array<int> out(64);
    through_calls<<<1, 64>>>(out, fixed ? 6 : 5);
    MUST(!fixed || out.at(1) == 23);
}

__global__ void broadcast(int *out, int from)
{
    int value;
    if (threadIdx.x % warpSize == 0)
        value = 5;
    value = __shfl(value, from);
    out[threadIdx.x] = value; // shuffled: uninitialized
}

CASE(shuffled)
{
    array<int> out(64);
    broadcast<<<1, 64>>>(out, !fixed);
}

__global__ void vote(int *out, unsigned long long counted)
{
    int value;
    if (threadIdx.x % warpSize < 4)
        value = 1;
    out[threadIdx.x] = __popcll(__ballot(value > 0) & counted); // voted: uninitialized
}

CASE(voted)
{
    array<int> out(64);
    vote<<<1, 64>>>(out, fixed ? 15 : 31);
    MUST(out.at(9) == 4);
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter)
__device__ const float &larger(const float &a, const float &b)
{
    if (a < b)
        return b;
    return a;
}

// NOLINTEND(bugprone-return-const-ref-from-parameter)

// A partial tile: every item is worked on, and only the valid ones are stored.
__global__ void work_on_tile(const float *in, float *out, unsigned valid, unsigned stored)
{
    __shared__ float tile[64];
    float items[4];
    for (unsigned k = 0; k < 4; k++)
        if (threadIdx.x < valid)
            items[k] = in[k];
    if (items[1] < items[0]) {
        float first = items[0];
        items[0] = items[1];
        items[1] = first;
    }
    float best = larger(items[threadIdx.x % 4], items[2]);
    tile[threadIdx.x] = best > 1 ? sinf(best) : expf(best);
    __syncthreads();
    if (threadIdx.x < stored)
        out[threadIdx.x] = tile[threadIdx.x ^ 1]; // through_shared: uninitialized
}

CASE(through_shared)
{
    array<float> in(4, ZEROS), out(64);
    work_on_tile<<<1, 64>>>(in, out, 40, fixed ? 40 : 41);
    MUST(out.at(39) == 1);
}

__global__ void scan_tile(int *out, unsigned valid, unsigned stored)
{
    __shared__ int tile[64];
    if (threadIdx.x < valid)
        tile[threadIdx.x] = 1;
    for (unsigned step = 1; step < 64; step *= 2) {
        __syncthreads();
        int sum = tile[threadIdx.x]; // read_and_used: uninitialized
        if (threadIdx.x >= step && threadIdx.x - step < valid)
            sum += tile[threadIdx.x - step];
        __syncthreads();
        tile[threadIdx.x] = sum;
    }
    if (threadIdx.x < stored)
        out[threadIdx.x] = tile[threadIdx.x]; // read_and_used: uninitialized
}

CASE(read_and_used)
{
    array<int> out(64);
    scan_tile<<<1, 64>>>(out, 50, fixed ? 50 : 51);
    MUST(out.at(49) == 50);
}

// The tile has been written in full before it is given unwritten values.
__global__ void reuse_tile(const int *in, int *out, unsigned stored)
{
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        tile[threadIdx.x] = in[64 * round + threadIdx.x]; // overwritten: uninitialized
        __syncthreads();
        sum += tile[threadIdx.x ^ 1];
        __syncthreads();
    }
    if (threadIdx.x < stored)
        out[threadIdx.x] = sum; // overwritten: uninitialized
}

CASE(overwritten)
{
    array<int> in(192, UNWRITTEN), out(64);
    HIP(hipMemset(in, 0, 160 * sizeof(int)));
    reuse_tile<<<1, 64>>>(in, out, fixed ? 32 : 33);
}

template <int count> struct record {
    int fields[count];
};

template <int count> __global__ void relay(const record<count> *in, record<count> *out)
{
    record<count> own = in[threadIdx.x];
    own.fields[threadIdx.x % 2] = 1;
    out[threadIdx.x] = own;
}

__global__ void double_field(const int *fields, int *out, int index)
{
    *out = 2 * fields[index]; // short_struct: uninitialized, long_struct: uninitialized, copied: uninitialized
}

template <int count> static void pass_through(bool fixed)
{
    array<record<count>> in(4, UNWRITTEN), copy(4, UNWRITTEN);
    array<int> out(1);
    relay<count><<<1, 4>>>(in, copy);
    double_field<<<1, 1>>>(copy.data->fields, out, count + fixed);
    MUST(!fixed || out.at(0) == 2);
}

CASE(short_struct)
{
    pass_through<3>(fixed);
}

CASE(long_struct)
{
    pass_through<50>(fixed);
}

__global__ void copy_ints(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x];
}

CASE(copied)
{
    array<int> in(4, fixed ? ZEROS : UNWRITTEN), copy(4, UNWRITTEN), out(1);
    copy_ints<<<1, 4>>>(in, copy);
    double_field<<<1, 1>>>(copy, out, 1);
}

using four = float __attribute__((ext_vector_type(4)));

union word {
    unsigned whole;
    unsigned char bytes[4];
};

struct padded {
    char tag;
    double value;
};

__global__ void use_parts(float *out, unsigned *words, unsigned mask, int element)
{
    four vector;
    vector.x = vector.y = 1;
    vector = vector * vector + 1;
    out[threadIdx.x] = vector[element]; // vector_element: uninitialized

    word parts;
    parts.bytes[0] = 3;
    words[5 * threadIdx.x] = parts.whole & mask; // union_byte: uninitialized

    padded own;
    own.tag = 1;
    own.value = 2;
    for (int k = 0; k < 4; k++)
        words[5 * threadIdx.x + 1 + k] = ((const unsigned *)&own)[k];
}

CASE(vector_element)
{
    array<float> out(64);
    array<unsigned> words(5 * 64);
    use_parts<<<1, 64>>>(out, words, 0xff, fixed ? 1 : 2);
}

CASE(union_byte)
{
    array<float> out(64);
    array<unsigned> words(5 * 64);
    use_parts<<<1, 64>>>(out, words, fixed ? 0xff : 0x1ff, 0);
    MUST(out.at(3) == 2 && words.at(5) == 3);
}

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
    return a < b ? a : b; // NOLINT(bugprone-return-const-ref-from-parameter)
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
