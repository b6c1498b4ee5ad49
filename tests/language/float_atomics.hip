/* Atomic sums, minima and maxima of floats, which both devices make of other instructions. */
#include <cmath>
#include <limits>

#include "kernels.h"

template <class T> static void check_extremes_of_pairs()
{
    typedef std::numeric_limits<T> limits;
    const T values[] = {0,   1,    -1,       2.5,      -2.5, limits::denorm_min(), -limits::denorm_min(), limits::max(),
                        NAN, -NAN, INFINITY, -INFINITY};
    const unsigned count = sizeof values / sizeof *values;
    struct Results {
        T most, least, old_most, old_least, shared_most, shared_least;
    } *results = shared_array<Results>(count * count);
    T *cells;
    CHECK_HIP(hipMalloc(&cells, sizeof(T) * 2 * count * count));
    run(1, count * count, [=] __device__(unsigned i) {
        __shared__ T near[2 * count * count];
        T old = values[i / count], operand = values[i % count];
        T *far = cells + 2 * i;
        far[0] = far[1] = near[2 * i] = near[2 * i + 1] = old;
        results[i].old_most = atomicMax(&far[0], operand);
        results[i].old_least = atomicMin(&far[1], operand);
        atomicMax(&near[2 * i], operand);
        atomicMin(&near[2 * i + 1], operand);
        __syncthreads();
        results[i].most = far[0], results[i].least = far[1];
        results[i].shared_most = near[2 * i], results[i].shared_least = near[2 * i + 1];
    });
    auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    for (unsigned i = 0; i < count * count; i++) {
        T old = values[i / count], operand = values[i % count];
        T most = std::isnan(old) || operand > old ? operand : old;
        T least = std::isnan(old) || operand < old ? operand : old;
        CHECK(same(results[i].old_most, old) && same(results[i].old_least, old));
        CHECK(same(results[i].most, most) && same(results[i].shared_most, most));
        CHECK(same(results[i].least, least) && same(results[i].shared_least, least));
    }
    CHECK_HIP(hipFree(cells));
}

TEST(extremes_order_all_numbers_and_pass_over_nans)
{
    check_extremes_of_pairs<float>();
    check_extremes_of_pairs<double>();
}

template <class T> static void check_one_address()
{
    const unsigned blocks = 64, threads = 200;
    enum { MOST, LEAST, NEGATIVE_MOST, SUM, SOME, TINY, BY_BLOCK, BY_HALF_WARP, CELLS = BY_HALF_WARP + 2 };
    T cells[CELLS] = {NAN, NAN, -INFINITY}, expected[CELLS] = {-INFINITY, INFINITY, -INFINITY}, *device;
    CHECK_HIP(hipMalloc(&device, sizeof cells));
    CHECK_HIP(hipMemcpy(device, cells, sizeof cells, hipMemcpyHostToDevice));
    const T tiny = std::numeric_limits<T>::denorm_min();
    auto value_of = [] __host__ __device__(unsigned i) { return T((int)(scramble(i) % 1001) - 500); };
    run(blocks, threads, [=] __device__(unsigned i) {
        __shared__ T of_block;
        T value = value_of(i);
        if (!threadIdx.x)
            of_block = 0;
        __syncthreads();
        atomicMax(&device[MOST], value);
        atomicMin(&device[LEAST], value);
        atomicMax(&device[NEGATIVE_MOST], value - 1000);
        atomicAdd(&device[SUM], value);
        if (value > 100 || i % 512 < 64)
            atomicAdd(&device[SOME], value);
        atomicAdd(&device[TINY], tiny);
        atomicAdd(&device[BY_HALF_WARP + i / 16 % 2], value);
        atomicAdd(&of_block, value);
        __syncthreads();
        if (!threadIdx.x)
            atomicAdd(&device[BY_BLOCK], of_block);
    });
    for (unsigned i = 0; i < blocks * threads; i++) {
        T value = value_of(i);
        expected[MOST] = std::fmax(expected[MOST], value), expected[LEAST] = std::fmin(expected[LEAST], value);
        expected[NEGATIVE_MOST] = expected[MOST] - 1000;
        expected[BY_BLOCK] = expected[SUM] += value;
        expected[SOME] += value > 100 || i % 512 < 64 ? value : 0;
        expected[TINY] += tiny;
        expected[BY_HALF_WARP + i / 16 % 2] += value;
    }
    CHECK_HIP(hipMemcpy(cells, device, sizeof cells, hipMemcpyDeviceToHost));
    for (unsigned i = 0; i < CELLS; i++)
        CHECK_NEAR(cells[i], expected[i], 0);
    CHECK_HIP(hipFree(device));
}

TEST(many_threads_share_one_address)
{
    check_one_address<float>();
    check_one_address<double>();
}
