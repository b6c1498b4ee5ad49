// What the engine's test programs share. Their cases hold on any device, and for warps of 32 or 64.
#ifndef RH_TESTS_ENGINE_ENGINE_H
#define RH_TESTS_ENGINE_ENGINE_H

#include <hip/hip_runtime.h>

#include <cstdint>
#include <type_traits>
#include <vector>

#include "idle.h"
#include "test.h"

#define BOTH __host__ __device__

// Enough launches with the same arguments for the runtime to specialise on them. It does so only for kernels that do
// some work, so such grids get IDLE_ROWS more rows of blocks, which return at once.
enum { STEADY_LAUNCHES = 12, IDLE_ROWS = 1024 };

static inline void wait_for_specialised_code()
{
    wait_until_idle(30);
}

static __device__ inline int block_size()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

static __device__ inline int thread_rank()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// These two are for grids of one row.
static __device__ inline int thread_index()
{
    return blockIdx.x * block_size() + thread_rank();
}

static __device__ inline int thread_count()
{
    return gridDim.x * block_size();
}

static inline int volume(dim3 shape)
{
    return shape.x * shape.y * shape.z;
}

static inline int warp_size()
{
    static int size;
    if (size == 0)
        CHECK_HIP(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
    return size;
}

static BOTH inline unsigned scramble(unsigned x)
{
    x = (x + 1) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca77u;
    return x ^ x >> 13;
}

// Element k of a fixed sequence: any bits for an integer, and between -128 and 128 for a floating-point number.
template <class T> static T sample(int k)
{
    uint64_t bits = (uint64_t)scramble(~k) << 32 | scramble(k);
    if (std::is_floating_point<T>::value)
        return T((double)(int64_t)bits / 0x1p56);
    return std::is_same<T, bool>::value ? T(bits & 1) : T(bits);
}

static inline unsigned sum_of_samples(int first, int count)
{
    unsigned sum = 0;
    for (int k = first; k < first + count; k++)
        sum += sample<unsigned>(k);
    return sum;
}

// An array in device memory, zero unless a function of the index fills it.
template <class T> class Buffer
{
    using Host = std::vector<std::conditional_t<std::is_same<T, bool>::value, uint8_t, T>>;
    T *pointer = nullptr;
    size_t count;

public:
    explicit Buffer(size_t count) : count(count)
    {
        CHECK_HIP(hipMalloc(&pointer, count * sizeof(T)));
        CHECK_HIP(hipMemset((void *)pointer, 0, count * sizeof(T)));
    }

    template <class Fill> Buffer(size_t count, Fill fill) : Buffer(count)
    {
        Host values(count);
        for (size_t k = 0; k < count; k++)
            values[k] = fill(k);
        CHECK_HIP(hipMemcpy((void *)pointer, (const void *)values.data(), count * sizeof(T), hipMemcpyHostToDevice));
    }

    Buffer(const Buffer &) = delete;
    ~Buffer() { (void)hipFree((void *)pointer); }
    operator T *() const { return pointer; }

    // Also reports a launch that failed.
    Host read() const
    {
        Host values(count);
        CHECK_HIP(hipGetLastError());
        CHECK_HIP(hipMemcpy(values.data(), pointer, count * sizeof(T), hipMemcpyDeviceToHost));
        return values;
    }
};

// Reports the first element that differs, and how many do.
template <class T, class Expected>
static bool check_each(const std::vector<T> &got, Expected expected, const char *file, int line, const char *name)
{
    int first = 0, wrong = 0;
    for (int i = 0; i < (int)got.size(); i++)
        if (got[i] != T(expected(i)) && wrong++ == 0)
            first = i;
    return test_check(wrong == 0, file, line, "%s[%d] is %.20Lg, not %.20Lg; %d of %zu differ", name, first,
                      (long double)got[first], (long double)T(expected(first)), wrong, got.size());
}

template <class T, class Expected>
static bool check_each(const Buffer<T> &buffer, Expected expected, const char *file, int line, const char *name)
{
    return check_each(buffer.read(), expected, file, line, name);
}

// Compares each element of a Buffer or vector with an expression in its index, `i`.
#define CHECK_EACH(array, ...)                                                                                         \
    check_each(array, [&]([[maybe_unused]] int i) { return __VA_ARGS__; }, __FILE__, __LINE__, #array)

template <class T> using Body = void(int i, int n, const T *in, T *out);

template <class T> static void compare_with_host(void (*kernel)(int, const T *, T *), Body<T> *body, int line)
{
    enum { SIZE = 8192 };
    const struct {
        dim3 grid, block;
        const char *name;
    } launches[] = {{2, 64, "with blocks of 64, out"},
                    {3, 37, "with blocks of 37, out"},
                    {2, dim3(8, 6), "with blocks of 8x6, out"}};
    auto initial = [](int k) { return sample<T>(SIZE + k); };
    for (const auto &launch : launches) {
        alignas(16) static T host_in[SIZE], host_out[SIZE];
        for (int k = 0; k < SIZE; k++) {
            host_in[k] = sample<T>(k);
            host_out[k] = initial(k);
        }
        int n = volume(launch.grid) * volume(launch.block);
        for (int i = 0; i < n; i++)
            body(i, n, host_in, host_out);
        Buffer<T> in(SIZE, sample<T>), out(SIZE, initial);
        kernel<<<launch.grid, launch.block>>>(n, in, out);
        check_each(out, [](int k) { return host_out[k]; }, __BASE_FILE__, line, launch.name);
    }
}

// Opens the body of thread `i` of `n`, with arrays `in` and `out` of T. The case runs it as the kernel NAME_kernel in
// three block shapes and as a loop on the host, and compares the whole of `out`, so a stray store shows too.
#define SAME_AS_HOST(name, T)                                                                                          \
    static BOTH void name##_body(int i, int n, const T *in, T *out);                                                   \
    extern "C" __global__ void name##_kernel(int n, const T *in, T *out)                                               \
    {                                                                                                                  \
        name##_body(threadIdx.y * gridDim.x * blockDim.x + blockIdx.x * blockDim.x + threadIdx.x, n, in, out);         \
    }                                                                                                                  \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        compare_with_host<T>(name##_kernel, name##_body, __LINE__);                                                    \
    }                                                                                                                  \
    static BOTH void name##_body(int i, [[maybe_unused]] int n, const T *in, T *out)

#endif
