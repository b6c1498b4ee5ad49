/* C++ in kernels, device variables, assertions, and launch forms. */
// test-flags: -std=c++20
#include <array>
#include <complex>
#include <concepts>
#include <cstring>

#include <hip/hip_ext.h>

#include "kernels.h"

TEST(standard_library)
{
    run(1, 64, [] __device__(unsigned i) {
        std::array<int, 5> numbers = {5, 4, 3, 2, 1};
        numbers[i % 5] = 0;
        int sum = 0;
        for (int number : numbers)
            sum += number;
        EXPECT(sum == 10 + int(i % 5) && std::max(numbers[0], numbers[1]) == (i % 5 ? 5 : 4));

        std::complex<double> z(3, opaque(4.0));
        EXPECT(std::abs(z) == 5 && z * z == std::complex<double>(-7, 24) && std::abs(z * z / z - z) < 1e-15);
        EXPECT(std::abs(std::exp(std::complex<float>(0, opaque(3.14159265f))) + 1.0f) < 1e-6f);
        EXPECT(std::sqrt(i * i) == i && std::pow(opaque(2.0f), 3) == 8 && std::isinf(std::log(opaque(0.0))));

        char text[40], copy[40];
        std::memset(text, 'a', sizeof text);
        memset(text, 'b', i % 40);
        std::memcpy(copy, text, opaque(sizeof text));
        EXPECT(copy[20] == (i % 40 > 20 ? 'b' : 'a') && copy[39] == 'a');
    });
}

template <std::integral T, int... Factors> __device__ constexpr T scaled(T x)
{
    return (x * ... * Factors);
}

struct Counted {
    int *live;
    __device__ explicit Counted(int *counter) : live(counter) { ++*live; }
    __device__ ~Counted() { --*live; }
};

TEST(templates_and_lambdas)
{
    run(1, 64, [] __device__(unsigned i) {
        auto [whole, rest] = std::pair(i / 3, i % 3);
        auto twice = [](auto function, auto x) { return function(function(x)); };
        EXPECT(scaled<int, 2, 3>(i) == 6 * int(i) && twice([&](unsigned x) { return x + i; }, rest) == rest + 2 * i);
        int live = 0;
        {
            Counted first(&live), second(&live);
            EXPECT(live == 2 && 3 * whole + rest == i);
        }
        EXPECT(live == 0);
    });
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int length) : side(length) {}
    __device__ int area() const override { return side * side; }
};

__device__ unsigned destroyed;

struct Strip : Shape {
    int *cells;
    __device__ explicit Strip(int length) : cells(new int[3]{length, 2, 0}) {}
    __device__ int area() const override { return cells[0] * cells[1]; }
    __device__ ~Strip() override
    {
        delete[] cells;
        atomicAdd(&destroyed, 1);
    }
};

TEST(virtual_functions_across_kernels)
{
    Shape **shapes = shared_array<Shape *>(256);
    run(2, 128, [=] __device__(unsigned i) { shapes[i] = i % 3 ? (Shape *)new Square(i) : new Strip(i); });
    run(4, 64, [=] __device__(unsigned i) { EXPECT(shapes[i]->area() == int(i % 3 ? i * i : 2 * i)); });
    run(1, 256, [=] __device__(unsigned i) { delete shapes[i]; });
    run(1, 32, [] __device__(unsigned i) {
        alignas(Square) char place[sizeof(Square)];
        Shape *shape = new (place) Square(i);
        EXPECT(destroyed == 86 && opaque(shape)->area() == int(i * i));
    });
}

__constant__ int primes[4] = {2, 3, 5, 7};
__managed__ int managed = 40;
template <class T> __device__ T templated = T(2.5);
inline __device__ int inlined = 9;
__device__ const char *greeting = "hello";
__device__ int *pointer_to_other = &inlined;

__device__ int next_ticket()
{
    static int tickets = 100;
    return atomicAdd(&tickets, 1);
}

TEST(variables)
{
    int eleven = 11;
    CHECK_HIP(hipMemcpyToSymbol(HIP_SYMBOL(primes), &eleven, sizeof eleven, 3 * sizeof eleven));
    managed++;
    run(1, 4, [] __device__(unsigned i) {
        EXPECT(primes[i] == (i == 3 ? 11 : i == 2 ? 5 : int(i) + 2) && greeting[i + 1] == "ello"[i]);
        EXPECT(templated<int> == 2 && templated<double> == 2.5 && *pointer_to_other == 9);
        atomicAdd(&managed, 1);
        next_ticket();
    });
    CHECK_EQ(managed, 45);
    run(1, 1, [] __device__(unsigned) {
        EXPECT(next_ticket() == 104);
        templated<double> = -1;
    });
    double value = 0;
    CHECK_HIP(hipMemcpyFromSymbol(&value, templated<double>, sizeof value));
    CHECK_EQ(value, -1);
}

template <int Threads, class T> __global__ void __launch_bounds__(Threads, 2) reverse(T *values)
{
    HIP_DYNAMIC_SHARED(T, staged)
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void old_style(hipLaunchParm, int *value, long amount)
{
    atomicAdd(value, int(amount * hipBlockDim_x));
}

#define ONE_THREAD 1, 1, sizeof(int), 0

TEST(launch_forms_and_bounds)
{
    int *values = shared_array<int>(65);
    values[0] = 1;
    hipLaunchKernelGGL(HIP_KERNEL_NAME(reverse<64, int>), 1, 64, 64 * sizeof(int), 0, values);
    hipLaunchKernelGGL(reverse<1>, ONE_THREAD, values);
    hipExtLaunchKernelGGL(reverse<1>, ONE_THREAD, nullptr, nullptr, 0, values);
    hipLaunchKernel(old_style, dim3(2), dim3(3), 0, 0, values, 5);
    finish_launch(__FILE__, __LINE__);
    CHECK(values[63] == 1 && values[0] == 90);

    reverse<64><<<1, 65, 65 * sizeof(int)>>>(values);
    CHECK(hipGetLastError() != hipSuccess);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(values[0], 90);
}

__global__ void doubt(unsigned unlucky)
{
    assert(blockIdx.y * 100 + threadIdx.x != unlucky);
    if (unlucky == 1000 && threadIdx.x == 2 && blockIdx.y == 0)
        abort();
}
static const int assertion_line = __LINE__ - 4;

TEST_CHILD(fail_assertion)
{
    doubt<<<dim3(1, 3), 64>>>(999);
    CHECK_HIP(hipDeviceSynchronize());
    doubt<<<dim3(1, 3), 64>>>(241);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorAssert);
}

TEST_CHILD(call_abort)
{
    doubt<<<dim3(1, 3), 64>>>(1000);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorLaunchFailure);
}

TEST(assert_and_abort)
{
    char output[2048], expected[256];
    CHECK_EQ(test_child("fail_assertion", nullptr, output, sizeof output), 0);
    snprintf(expected, sizeof expected,
             "cxx.hip:%d: void doubt(unsigned int): block: [0,2,0], thread: [41,0,0] Device-side assertion "
             "`blockIdx.y * 100 + threadIdx.x != unlucky' failed.\n",
             assertion_line);
    CHECK_CONTAINS(output, expected);
    CHECK_EQ(test_child("call_abort", nullptr, output, sizeof output), 0);
    CHECK_CONTAINS(output, "block: [0,0,0], thread: [2,0,0] called abort()");
}
