/* A kernel that uses hipRAND's device API gets the numbers of its host API, as does the host with the same functions.
 */
#include <hip/hip_runtime.h>
#include <hiprand/hiprand_kernel.h>

#include "test.h"

enum { COUNT = 64, SEED = 2024, OFFSET = 1 << 17 };

struct Numbers {
    unsigned by_library[COUNT], by_kernel[COUNT];
    unsigned directions[32];
};

/* The library takes one number from each of OFFSET subsequences in turn, unless skipping within one costs nothing. */
template <class State> __host__ __device__ unsigned number_at(unsigned i, const unsigned *directions)
{
    State state;
    if constexpr (__is_same(State, hiprandStateSobol32))
        hiprand_init(directions, OFFSET + i, &state);
    else if constexpr (__is_same(State, hiprandStatePhilox4_32_10))
        hiprand_init(SEED, 0, OFFSET + i, &state);
    else
        hiprand_init(SEED, i, 1, &state);
    return hiprand(&state);
}

template <class State> __global__ void draw(Numbers *numbers)
{
    numbers->by_kernel[threadIdx.x] = number_at<State>(threadIdx.x, numbers->directions);
}

template <class State> static void compare(hiprandRngType_t type)
{
    Numbers *numbers;
    hiprandGenerator_t generator;
    hiprandDirectionVectors32_t *directions;
    setenv("ROSEHIP_SPECIALIZE", "0", false); /* so that the library's kernels are compiled only once */
    REQUIRE(CHECK_HIP(hipMallocManaged(&numbers, sizeof *numbers)));
    REQUIRE(!hiprandGetDirectionVectors32(&directions, HIPRAND_DIRECTION_VECTORS_32_JOEKUO6));
    memcpy(numbers->directions, directions, sizeof numbers->directions);
    REQUIRE(!hiprandCreateGenerator(&generator, type));
    CHECK(type == HIPRAND_RNG_QUASI_SOBOL32 || !hiprandSetPseudoRandomGeneratorSeed(generator, SEED));
    CHECK(!hiprandSetGeneratorOffset(generator, OFFSET));
    CHECK(!hiprandGenerate(generator, numbers->by_library, COUNT));
    draw<State><<<1, COUNT>>>(numbers);
    CHECK_HIP(hipDeviceSynchronize());
    for (unsigned i = 0; i < COUNT; i++) {
        CHECK_EQ(numbers->by_kernel[i], numbers->by_library[i]);
        CHECK_EQ(number_at<State>(i, numbers->directions), numbers->by_library[i]);
    }
    CHECK(!hiprandDestroyGenerator(generator));
    CHECK_HIP(hipFree(numbers));
}

TEST(xorwow)
{
    compare<hiprandStateXORWOW>(HIPRAND_RNG_PSEUDO_XORWOW);
}

TEST(mrg32k3a)
{
    compare<hiprandStateMRG32k3a>(HIPRAND_RNG_PSEUDO_MRG32K3A);
}

TEST(philox)
{
    compare<hiprandStatePhilox4_32_10>(HIPRAND_RNG_PSEUDO_PHILOX4_32_10);
}

TEST(sobol)
{
    compare<hiprandStateSobol32>(HIPRAND_RNG_QUASI_SOBOL32);
}
