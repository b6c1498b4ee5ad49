/* Types have the host's size, offsets and alignment: in memory, in variables and as arguments. */
// test-flags: -std=c++17 -Wno-bit-int-extension -Wno-psabi -Xclang -fexperimental-max-bitint-width=256
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
// test-cpu-env: ROSEHIP_CHECK=all
#include "kernels.h"

typedef __int128 Wide;
template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));

enum { THREADS = 40 };

/* Each member is a whole number that depends on a seed, and fills its type. */
template <class T> __host__ __device__ constexpr T number(unsigned seed)
{
    if constexpr (std::is_floating_point_v<T>)
        return T(seed) * 1025 + T(0.25);
    else
        return T(((unsigned __int128)0x9e3779b97f4a7c15 << 64 | 0xbf58476d1ce4e5b9) * (seed + 1) >> 1);
}

#define MEMBERS(Type, a, b, c)                                                                                         \
    __host__ __device__ static constexpr Type of(unsigned seed) noexcept                                               \
    {                                                                                                                  \
        Type made{};                                                                                                   \
        made.a = number<std::remove_reference_t<decltype(made.a)>>(seed);                                              \
        made.b = number<std::remove_reference_t<decltype(made.b)>>(seed + 1);                                          \
        made.c = number<std::remove_reference_t<decltype(made.c)>>(seed + 2);                                          \
        return made;                                                                                                   \
    }                                                                                                                  \
    __host__ __device__ bool operator==(const Type &other) const                                                       \
    {                                                                                                                  \
        return a == other.a && b == other.b && c == other.c;                                                           \
    }                                                                                                                  \
    __host__ __device__ void take(const Type &other)                                                                   \
    {                                                                                                                  \
        a = other.a, b = other.b, c = other.c;                                                                         \
    }

struct Plain {
    long key;
    Wide sum;
    char flag;
    MEMBERS(Plain, key, sum, flag)
};

#pragma pack(push, 8)
struct ByEight {
    long key;
    Wide sum;
    int count;
    MEMBERS(ByEight, key, sum, count)
};
#pragma pack(pop)

struct __attribute__((packed)) Packed {
    char flag;
    Wide sum;
    short count;
    MEMBERS(Packed, flag, sum, count)
};

struct alignas(64) Spacious {
    char flag;
    alignas(32) Wide sum;
    float share;
    MEMBERS(Spacious, flag, sum, share)
};

struct Fields {
    long first;
    Wide wide : 70;
    long narrow : 33;
    MEMBERS(Fields, first, wide, narrow)
};

struct Exact {
    char flag;
    _BitInt(65) odd;
    unsigned _BitInt(128) whole;
    MEMBERS(Exact, flag, odd, whole)
};

struct Longer {
    _BitInt(17) small;
    _BitInt(160) large[2];
    MEMBERS(Longer, small, large[0], large[1])
};

struct Nested {
    int before;
    ByEight rows[3];
    int after;
    MEMBERS(Nested, rows[1].sum, rows[2].key, after)
};

struct Extended {
    char flag;
    long double real;
    int count;
    MEMBERS(Extended, flag, real, count)
};

template <class T> __device__ T initialised[3] = {T::of(1), T::of(2), T::of(3)};
template <class T> __constant__ T unchanging[3] = {T::of(4), T::of(5), T::of(6)};
template <class T> __device__ const T foldable[3] = {T::of(7), T::of(8), T::of(9)};

/* Recursion keeps it a call. */
template <class T> __device__ T pass_down(T value, int depth)
{
    if (depth)
        value.take(pass_down(value, depth - 1));
    return value;
}

template <class T> __global__ void use(char before, T argument, char after, T *rows, unsigned two)
{
    __shared__ T tile[THREADS];
    unsigned i = threadIdx.x;
    EXPECT(before == 1 && argument == T::of(100) && after == 2 && rows[i] == T::of(i));
    EXPECT(initialised<T>[i % 3] == T::of(1 + i % 3) && initialised<T>[2] == T::of(3));
    EXPECT(unchanging<T>[i % 3] == T::of(4 + i % 3) && unchanging<T>[1] == T::of(5));
    EXPECT(foldable<T>[i % 3] == T::of(7 + i % 3) && foldable<T>[2] == T::of(9));
    T local[3] = {T::of(i), T::of(i + 1), T::of(i + 2)};
    tile[i] = local[two];
    __syncthreads();
    rows[i].take(tile[THREADS - 1 - i]);
}

template <class T> __global__ void call(T *rows, int depth)
{
    rows[threadIdx.x] = pass_down(T::of(threadIdx.x + 7), depth);
}

template <class T> void check_struct()
{
    T *rows = shared_array<T>(THREADS), copy[3];
    for (unsigned i = 0; i < THREADS; i++)
        rows[i] = T::of(i);
    use<<<1, THREADS>>>(1, T::of(100), 2, rows, 2);
    finish_launch(__FILE__, __LINE__);
    for (unsigned i = 0; i < THREADS; i++)
        CHECK(rows[i] == T::of(THREADS + 1 - i));

    call<<<1, THREADS>>>(rows, 2);
    finish_launch(__FILE__, __LINE__);
    for (unsigned i = 0; i < THREADS; i++)
        CHECK(rows[i] == T::of(i + 7));

    size_t size = 0;
    CHECK_HIP(hipGetSymbolSize(&size, initialised<T>));
    CHECK_EQ(size, sizeof copy);
    CHECK_HIP(hipMemcpyFromSymbol(copy, initialised<T>, sizeof copy));
    CHECK(copy[2] == T::of(3));
}

TEST(wide_members)
{
    check_struct<Plain>();
    check_struct<Spacious>();
    check_struct<Fields>();
}

TEST(packed_members)
{
    check_struct<ByEight>();
    check_struct<Packed>();
    check_struct<Nested>();
}

TEST(bit_precise_members)
{
    check_struct<Exact>();
    check_struct<Longer>();
}

TEST(long_double_members)
{
    check_struct<Extended>();
}

/* Arguments */

template <class T> struct Between {
    char before;
    T value;
    char after;
    T *out;
    size_t size;
};

template <class T> __global__ void echo(char before, T value, char after, T *out, size_t size)
{
    EXPECT(before == 1 && after == 2 && size == sizeof(Between<T>));
    *out = value;
}

/* Passes it in each of the three ways. The bits that `value` does not use are set. */
template <class T, class Same> void check_argument(T value, Same same, int line = __builtin_LINE())
{
    T *out = shared_array<T>(3);
    Between<T> buffer;
    memset((void *)&buffer, 0xff, sizeof buffer);
    size_t size = sizeof buffer;
    buffer.before = 1, buffer.value = value, buffer.after = 2, buffer.out = out + 1, buffer.size = size;
    void *parameters[] = {&buffer.before, &buffer.value, &buffer.after, &buffer.out, &buffer.size};
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &buffer, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    hipFunction_t function;
    REQUIRE(CHECK_HIP(hipGetFuncBySymbol(&function, (const void *)echo<T>)));

    echo<<<1, 1>>>(1, value, 2, out, size);
    CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, parameters, nullptr));
    buffer.out++;
    CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    finish_launch(__FILE__, line);
    for (int way = 0; way < 3; way++)
        test_check(same(out[way], value), __FILE__, line, "way %d", way);
}

template <class T> void check_number(int line = __builtin_LINE())
{
    check_argument(number<T>(5), [](T a, T b) { return a == b; }, line);
}

template <class T, int N> void check_vector(int line = __builtin_LINE())
{
    Vector<T, N> value = {};
    for (int i = 0; i < N; i++)
        value[i] = T(i % 3 ? i : 0);
    auto same = [](const Vector<T, N> &a, const Vector<T, N> &b) {
        bool equal = true;
        for (int i = 0; i < N; i++)
            equal &= a[i] == b[i];
        return equal;
    };
    check_argument(value, same, line);
}

template <class T> struct __attribute__((packed)) Lone {
    T member;
};

template <class T> void check_lone(T member, int line = __builtin_LINE())
{
    check_argument(Lone<T>{member}, [](Lone<T> a, Lone<T> b) { return a.member == b.member; }, line);
}

TEST(numbers_as_arguments)
{
    check_number<Wide>();
    check_number<_BitInt(7)>();
    check_number<_BitInt(17)>();
    check_number<unsigned _BitInt(33)>();
    check_number<_BitInt(65)>();
    check_number<_BitInt(128)>();
    check_number<_BitInt(160)>();
    check_number<long double>();
}

TEST(vectors_as_arguments)
{
    check_vector<char, 3>();
    check_vector<short, 3>();
    check_vector<float, 3>();
    check_vector<float, 5>();
    check_vector<double, 3>();
    check_vector<_Float16, 3>();
    check_vector<Wide, 2>();
    check_vector<bool, 3>();
    check_vector<bool, 9>();
    check_vector<bool, 64>();
}

TEST(structs_as_arguments)
{
    check_lone(number<long>(1));
    check_lone(number<Wide>(2));
    check_lone(2.5);
    check_lone(shared_array<int>(1));
    check_argument(ByEight::of(1), [](const ByEight &a, const ByEight &b) { return a == b; });
    check_argument(Spacious::of(1), [](const Spacious &a, const Spacious &b) { return a == b; });
}
