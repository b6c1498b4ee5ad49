// What one thread computes, whatever its neighbours do: control flow and calls.
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx2
#include <new>

#include "engine.h"

SAME_AS_HOST(branch_on_data, unsigned)
{
    if (in[i] & 1)
        out[i] = in[i] * 3 + 1;
    else if (in[i] & 2)
        out[i + n] = in[i] / 2;
}

SAME_AS_HOST(branch_that_no_lane_takes, unsigned)
{
    // The store's address is uniform, and the load's is far outside any allocation.
    if (in[i] == in[i + 1] && in[i] == in[i + 2])
        out[0] = in[(size_t)n << 32];
    out[i + 1] = i;
}

SAME_AS_HOST(uniform_branch_inside_a_divergent_one, unsigned)
{
    unsigned x = 7;
    if (in[i] & 4) {
        if (in[0] & 1)
            x = in[1];
        else
            x = in[2] + i;
        if (n > 100)
            x ^= 0x55;
    }
    out[i] = x;
}

SAME_AS_HOST(uniform_values_joined_by_a_divergent_branch, unsigned)
{
    unsigned index = 3;
    if (in[i] & 8) {
        out[i + n] = 1;
        index = n;
    }
    out[i] = in[index];
}

SAME_AS_HOST(short_circuits, unsigned)
{
    unsigned calls = 0;
    auto test = [&](unsigned bit) {
        calls = calls * 8 + bit;
        out[i + n] = calls;
        return (in[i] >> bit & 1) != 0;
    };
    out[i] = (test(1) && (test(2) || !test(3))) || (n > 90 && test(4)) ? calls : ~calls;
}

SAME_AS_HOST(uniform_loop, unsigned)
{
    unsigned sum = 0;
    for (int k = 0; k < n; k++)
        sum = sum * 3 + (in[k] ^ in[i + k]);
    out[i] = sum;
}

SAME_AS_HOST(divergent_loop, unsigned)
{
    unsigned steps = 0;
    for (uint64_t x = in[i] % 1000 + 1; x != 1; x = x & 1 ? 3 * x + 1 : x / 2)
        steps++;
    out[i] = steps;
}

SAME_AS_HOST(grid_stride_loop, unsigned)
{
    for (int k = i; k < 5 * n + 13; k += n)
        out[k] = in[k] + k;
}

SAME_AS_HOST(nested_divergent_loops, unsigned)
{
    unsigned sum = 0;
    for (unsigned a = 0; a < (in[i] & 7); a++)
        for (unsigned b = a; b < (in[i + a] >> 3 & 7); b++)
            for (unsigned c = 0; c < (unsigned)n % 5; c++)
                sum = sum * 31 + a * 64 + b * 8 + c;
    out[i] = sum;
}

SAME_AS_HOST(break_and_continue, unsigned)
{
    unsigned sum = 0;
    for (int a = 0; a < 12; a++) {
        if (in[i + a] % 3 == 0)
            continue;
        for (int b = 0; b < 9; b++) {
            if (in[i + a * b] % 7 == 0)
                break;
            if (in[b] & 1)
                continue;
            sum = sum * 5 + b;
        }
        if (sum % 11 == 3)
            break;
        sum += a;
    }
    out[i] = sum;
}

// `k` and `last` are the same in every lane that is still in the loop, and differ after it.
SAME_AS_HOST(values_live_out_of_a_divergent_loop, unsigned)
{
    int k = 0;
    unsigned last = 0;
    const unsigned *at = in;
    for (; k < 40; k++, at += 2) {
        last = in[k];
        if ((last ^ in[i]) % 9 == 0)
            break;
    }
    out[i] = k;
    out[i + n] = last + *at + in[i + k];
    if (k & 1)
        out[i + 2 * n] = 1;
}

SAME_AS_HOST(uniform_exit_under_a_divergent_branch, unsigned)
{
    int k = 0;
    for (; k < 30; k++)
        if (in[i + k] & 1) {
            out[i + n] += k;
            if (in[k] % 4 == 0)
                break;
        }
    out[i] = k;
}

SAME_AS_HOST(exits_from_several_loops_at_once, unsigned)
{
    int a, b = 0, c = 0;
    for (a = 0; a < 4; a++)
        for (b = 0; b < 4; b++) {
            for (c = 0; c < 4; c++) {
                unsigned x = in[i + a * 16 + b * 4 + c] % 61;
                if (x == 0)
                    goto found;
                if (x == 1)
                    return;
                if (x < 6)
                    goto next;
            }
            out[i + n] += c;
        next:;
        }
    a = -1;
found:
    out[i] = a * 100 + b * 10 + c;
}

SAME_AS_HOST(switch_with_fallthrough, unsigned)
{
    unsigned x = i;
    for (int k = 0; k < 6; k++) {
        switch (in[i + k] % 9) {
        case 0:
            x += 11;
            [[fallthrough]];
        case 1:
            x *= 3;
            break;
        case 2:
        case 7:
            continue;
        case 3:
            out[i + n] = x;
            return;
        default:
            x ^= in[k];
            [[fallthrough]];
        case 5:
            x--;
        }
        x = x << 1 | x >> 31;
    }
    out[i] = x;
}

SAME_AS_HOST(uniform_switch, unsigned)
{
    unsigned x = in[i];
    for (int k = 0; k < 20; k++)
        switch (in[k] % 5) {
        case 0:
            x += i;
            break;
        case 1:
            if (x & 1)
                break;
            [[fallthrough]];
        case 2:
            x *= 7;
            break;
        default:
            x ^= x >> 3;
        }
    out[i] = x;
}

SAME_AS_HOST(irreducible_loop, unsigned)
{
    unsigned x = in[i], turns = 0;
    if (x & 16)
        goto second;
first:
    x = x * 5 + 1;
    if (++turns > 20)
        goto done;
second:
    x ^= x >> 7;
    if (x % 5 != 0)
        goto first;
    if (++turns < 9)
        goto second;
done:
    out[i] = x + turns;
}

static BOTH unsigned walk_three_entries(unsigned x, unsigned fuel)
{
    if (x % 3 == 1)
        goto b;
    if (x % 3 == 2)
        goto c;
a:
    x = x * 3 + 1;
    if (fuel-- == 0)
        return x;
    if (x & 4)
        goto c;
b:
    x = x * 2654435761u >> 3;
    if (fuel-- == 0)
        return ~x;
    if (x & 1)
        goto a;
c:
    x ^= x >> 2;
    if (fuel-- == 0)
        return x + 1;
    if (x & 2)
        goto b;
    goto a;
}

SAME_AS_HOST(loop_with_three_entries, unsigned)
{
    out[i] = walk_three_entries(in[i], i % 5);
}

SAME_AS_HOST(computed_goto, unsigned)
{
    const void *steps[] = {&&add, &&mix, &&end};
    unsigned x = in[i], fuel = i % 7;
    goto *steps[x % 3];
add:
    x += 77;
    goto *steps[fuel-- ? x % 2 : 2];
mix:
    x = scramble(x);
    goto *steps[fuel-- ? x % 3 : 2];
end:
    out[i] = x;
}

SAME_AS_HOST(duffs_device, unsigned)
{
    unsigned count = in[i] % 23 + 1, sum = 0, rounds = (count + 2) / 3;
    const unsigned *from = in + i;
    switch (count % 3) {
    default:
        do {
            sum = sum * 3 + *from++;
            [[fallthrough]];
        case 2:
            sum = sum * 5 + *from++;
            [[fallthrough]];
        case 1:
            sum = sum * 7 + *from++;
        } while (--rounds > 0);
    }
    out[i] = sum;
}

static BOTH __attribute__((noinline)) unsigned mix_into(unsigned *to, unsigned x, int rounds)
{
    for (int k = 0; k < rounds; k++)
        x = x * 33 + k;
    *to += x;
    return x >> 4;
}

SAME_AS_HOST(call_in_divergent_code, unsigned)
{
    unsigned local = 1;
    if (in[i] & 1)
        out[i] = mix_into(&out[i + n], in[i], 3);
    else
        out[i] = mix_into(&local, 5, i % 4) + local;
}

static BOTH unsigned fibonacci(unsigned k)
{
    return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2);
}

SAME_AS_HOST(recursion, unsigned)
{
    out[i] = fibonacci(in[i] % 9);
    if (i % 3 == 0)
        out[i + n] = fibonacci(n % 7);
}

static BOTH unsigned pong(unsigned x, int depth);

static BOTH unsigned ping(unsigned x, int depth)
{
    return depth == 0 ? x : pong(x * 3, depth - 1) ^ x;
}

static BOTH unsigned pong(unsigned x, int depth)
{
    return x % 4 == 0 || depth == 0 ? x + 1 : ping(x + 7, depth - 1) * 5 - x;
}

SAME_AS_HOST(mutual_recursion, unsigned)
{
    out[i] = ping(in[i], i % 7);
}

struct Range {
    unsigned low, high;
    double weight;
};

// Each frame has an array of its own, which the next frame reads and writes.
static BOTH Range descend(unsigned *parent, Range range, int depth)
{
    unsigned frame[3] = {parent[1], parent[2] + 1, parent[0] * 3};
    parent[range.low % 3] += depth;
    if (depth > 0)
        range = descend(frame, {range.high, range.low + frame[0], range.weight / 2}, depth - 1);
    return {range.low + frame[range.high % 3], range.high ^ frame[1], range.weight + 1};
}

SAME_AS_HOST(recursion_with_frames_and_structs, unsigned)
{
    unsigned root[3] = {in[i], in[i + 1], 9};
    Range range = descend(root, {in[i + 2], 4, 64}, in[i] % 5);
    out[i] = range.low + range.high + (unsigned)(range.weight * 8) + root[0] + root[1] + root[2];
}

static BOTH unsigned twice(unsigned x)
{
    return 2 * x;
}

static BOTH unsigned count_digits(unsigned x)
{
    unsigned digits = 0;
    for (; x != 0; x /= 10)
        digits++;
    return digits;
}

static BOTH unsigned small_fibonacci(unsigned x)
{
    return fibonacci(x % 6);
}

SAME_AS_HOST(function_pointers, unsigned)
{
    unsigned (*const table[])(unsigned) = {twice, count_digits, small_fibonacci, nullptr};
    auto varying = table[in[i] % 4], uniform = table[n % 3];
    out[i] = varying ? varying(in[i] >> i % 32) : 0;
    out[i + n] = uniform(i) + (varying == uniform);
}

using Unary = unsigned (*)(unsigned);
__device__ Unary stored_function = twice;

__global__ void choose_functions(Unary *chosen)
{
    chosen[thread_index()] = thread_index() % 3 ? count_digits : stored_function;
}

__global__ void call_functions(const Unary *chosen, unsigned *out)
{
    out[thread_index()] = chosen[thread_index()](thread_index());
}

TEST(function_pointers_across_kernels)
{
    Buffer<Unary> chosen(150);
    Buffer<unsigned> out(150);
    choose_functions<<<3, 50>>>(chosen);
    call_functions<<<2, 75>>>(chosen, out);
    CHECK_EACH(out, i % 3 ? count_digits(i) : 2 * i);
}

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
    __device__ virtual void grow(int) {}
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
    __device__ void grow(int by) override { side += by; }
};

struct Pair : Shape {
    const Shape *half;
    __device__ explicit Pair(const Shape *half) : half(half) {}
    __device__ int area() const override { return 2 * half->area(); }
};

struct alignas(8) Slot {
    char bytes[16];
};

__global__ void build_shapes(Slot *slots)
{
    int i = thread_index();
    if (i % 3 == 0)
        new (&slots[i]) Square(i);
    else
        new (&slots[i]) Pair((const Shape *)&slots[i - 1]);
}

__global__ void grow_shapes(Slot *slots, int by)
{
    ((Shape *)&slots[thread_index()])->grow(by);
}

__global__ void measure_shapes(const Slot *slots, int *out)
{
    out[thread_index()] = ((const Shape *)&slots[thread_index()])->area();
}

TEST(virtual_calls_across_kernels)
{
    Buffer<Slot> slots(140);
    Buffer<int> out(140);
    build_shapes<<<2, 70>>>(slots);
    grow_shapes<<<4, 35>>>(slots, 2);
    measure_shapes<<<1, 140>>>(slots, out);
    CHECK_EACH(out, (i - i % 3 + 2) * (i - i % 3 + 2) << i % 3);
}

__device__ int first_choice = 10, second_choice = 20;
__constant__ int constant_choices[2] = {30, 40};

// An optimiser would like to make a table of each switch's addresses, which are not known until the launch.
__global__ void choose_variables(int *out)
{
    __shared__ int tiles[4];
    const int *variable, *tile;
    if (threadIdx.x < 4)
        tiles[threadIdx.x] = (int)threadIdx.x;
    __syncthreads();
    switch (threadIdx.x % 4) {
    case 0:
        variable = &second_choice;
        break;
    case 1:
        variable = &constant_choices[1];
        break;
    case 2:
        variable = &first_choice;
        break;
    default:
        variable = &constant_choices[0];
    }
    out[threadIdx.x] = *variable;
    switch (threadIdx.x / 4 % 4) {
    case 0:
        tile = &tiles[2];
        break;
    case 1:
        tile = &tiles[0];
        break;
    case 2:
        tile = &tiles[3];
        break;
    default:
        tile = &tiles[1];
    }
    out[threadIdx.x] += *tile;
}

TEST(switches_between_addresses)
{
    static const int variables[] = {20, 40, 10, 30}, tiles[] = {2, 0, 3, 1};
    Buffer<int> out(64);
    choose_variables<<<1, 64>>>(out);
    CHECK_EACH(out, variables[i % 4] + tiles[i / 4 % 4]);
}
