// What packing must keep true: initial values, addresses, function pointers and the layout of arguments.
// test-flags: -std=c++20
#include <hip/hip_runtime.h>

#include "test.h"

struct Node {
    const Node *next;
    char tag;
    double weight;
    const char *name;
};

struct __attribute__((packed)) Odd {
    char first;
    int *pointer;
    unsigned low : 3, high : 9;
};

__device__ int table[100] = {5, 6, 7};
__device__ int *inside = &table[2];
__device__ int *past_the_end = table + 100;
__device__ Odd odd = {1, &table[1], 5, 300};
__device__ const Node last = {nullptr, 'z', 2.5, "last"};
__device__ const Node ring[2] = {{&ring[1], 'a', -1.0, "first"}, {&last, 'b', 0.25, "second"}};
__device__ unsigned __int128 wide = (unsigned __int128)9 << 100 | 3;
__device__ _Float16 halves[2] = {1.5, -2};
__device__ float3 triples[2] = {{1, 2, 3}, {4, 5, 6}};
alignas(4096) __device__ char aligned[3];
__device__ int zeros[1 << 22];
__constant__ int setting = 8;
__managed__ int shared_with_host = 9;

template <typename... Arguments, typename... Given>
static long result_of(void (*kernel)(long *, Arguments...), Given &&...given)
{
    long *out = nullptr, value = -1;
    CHECK_HIP(hipMalloc(&out, sizeof value));
    kernel<<<1, 1>>>(out, given...);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipMemcpy(&value, out, sizeof value, hipMemcpyDeviceToHost));
    CHECK_HIP(hipFree(out));
    return value;
}

// `zero` keeps the compiler from answering without reading the segment.
static __global__ void read_initial(long *out, int which, int zero)
{
    const Node *node = ring + zero;
    long values[] = {
        *inside,
        past_the_end - table,
        *odd.pointer * 10000 + odd.low * 1000 + odd.high,
        node->next->next->name[3] + (long)(node->next->weight * 4000),
        (long)(wide >> 100) * 10 + (long)(wide & 7),
        (long)((float)halves[zero] * 10 * (float)halves[1]),
        (long)triples[zero + 1].y,
        (long)((size_t)(aligned + zero) % 4096),
        zeros[(1 << 22) - 1] + table[99],
    };
    *out = values[which];
}

TEST(initial_values)
{
    const long expected[] = {7, 100, 65300, 't' + 1000, 93, -30, 5, 0, 0};
    for (int i = 0; i < 9; i++)
        CHECK_EQ(result_of(read_initial, i, 0), expected[i]);
}

static __global__ void read_settings(long *out)
{
    static int calls;
    *out = ++calls * 10000 + setting * 100 + shared_with_host++;
}

TEST(variables_that_the_host_writes_are_not_folded)
{
    CHECK_EQ(result_of(read_settings), 10809);
    int next = 3;
    CHECK_HIP(hipMemcpyToSymbol(setting, &next, sizeof next));
    shared_with_host += 10;
    CHECK_EQ(result_of(read_settings), 20320);
}

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int sides() const = 0;
    __device__ int negated() const { return -sides(); }
};
struct Named {
    __device__ virtual ~Named() {}
    __device__ virtual int letter() const { return 'n'; }
};
struct Square : Named, Shape {
    __device__ int sides() const override { return 4; }
};

__device__ static int add_one(int x)
{
    return x + 1;
}
__device__ static int triple(int x)
{
    return 3 * x;
}
__device__ int (*operations[])(int) = {add_one, triple, nullptr};
__device__ int (Shape::*methods[])() const = {&Shape::sides, &Shape::negated};
alignas(Square) __device__ char storage[sizeof(Square)];
__device__ Shape *shape;

static __global__ void build(long *out)
{
    shape = new (storage) Square;
    operations[2] = triple;
    *out = operations[2] == operations[1];
}

static __global__ void call(long *out, int which)
{
    *out = operations[which](100) + (shape->*methods[which % 2])();
}

TEST(function_addresses_mean_the_same_in_every_kernel)
{
    CHECK_EQ(result_of(build), 1);
    CHECK_EQ(result_of(call, 0), 105);
    CHECK_EQ(result_of(call, 1), 296);
    CHECK_EQ(result_of(call, 2), 304);
}

struct Empty {
};
struct alignas(32) Wide {
    short value;
};
struct Wrapped {
    float value;
};

static __global__ void take(long *out, bool flag, __int128 big, Empty, char small, Wide far, Wrapped one, double3 three)
{
    *out = flag + (long)(big >> 64) * 10 + small * 100 + far.value * 1000 + (long)one.value * 10000 +
           (long)three.z * 100000;
}

TEST(arguments_of_every_alignment)
{
    CHECK_EQ(result_of(take, true, (__int128)2 << 64, Empty{}, 3, Wide{4}, Wrapped{5}, double3{0, 0, 6}), 654321);
}
