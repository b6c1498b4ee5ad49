/* rocRAND's functions for kernels, which work on the host too. */
#ifndef ROCRAND_KERNEL_H
#define ROCRAND_KERNEL_H

#ifdef __cplusplus
#include <rocrand/detail/distributions.h>
#include <rocrand/rocrand_mtgp32.h>

typedef rocrand_device::xorwow_engine rocrand_state_xorwow;
typedef rocrand_device::philox4x32_10_engine rocrand_state_philox4x32_10;
typedef rocrand_device::mrg32k3a_engine rocrand_state_mrg32k3a;
typedef rocrand_device::sobol_engine<unsigned> rocrand_state_sobol32;
typedef rocrand_device::sobol_engine<unsigned long long> rocrand_state_sobol64;
typedef rocrand_device::scrambled_sobol_engine<unsigned> rocrand_state_scrambled_sobol32;
typedef rocrand_device::scrambled_sobol_engine<unsigned long long> rocrand_state_scrambled_sobol64;

#define __ROSEHIP_RAND_SEEDED(State)                                                                                   \
    __ROSEHIP_RAND void rocrand_init(unsigned long long seed, unsigned long long subsequence,                          \
                                     unsigned long long offset, State *state)                                          \
    {                                                                                                                  \
        *state = State(seed, subsequence, offset);                                                                     \
    }
__ROSEHIP_RAND_SEEDED(rocrand_state_xorwow)
__ROSEHIP_RAND_SEEDED(rocrand_state_philox4x32_10)
__ROSEHIP_RAND_SEEDED(rocrand_state_mrg32k3a)

template <class Word>
__ROSEHIP_RAND void rocrand_init(const Word *vectors, unsigned long long offset,
                                 rocrand_device::sobol_engine<Word> *state)
{
    *state = rocrand_device::sobol_engine<Word>(vectors, 0, (Word)offset);
}

template <class Word>
__ROSEHIP_RAND void rocrand_init(const Word *vectors, unsigned long long scramble_constant, unsigned long long offset,
                                 rocrand_device::scrambled_sobol_engine<Word> *state)
{
    *state = rocrand_device::scrambled_sobol_engine<Word>(vectors, (Word)scramble_constant, (Word)offset);
}

/* Begins a function of any generator's state. */
#define __ROSEHIP_FOR_STATE template <class State, class Kind = typename State::kind> __ROSEHIP_RAND

__ROSEHIP_FOR_STATE void skipahead(unsigned long long count, State *state)
{
    state->discard(count);
}
__ROSEHIP_FOR_STATE void skipahead_subsequence(unsigned long long count, State *state)
{
    state->discard_subsequence(count);
}
__ROSEHIP_FOR_STATE void skipahead_sequence(unsigned long long count, State *state)
{
    state->discard_sequence(count);
}

__ROSEHIP_FOR_STATE auto rocrand(State *state) -> decltype(state->next())
{
    return rocrand_device::detail::as_bits(state->next(), Kind());
}
__ROSEHIP_FOR_STATE float rocrand_uniform(State *state)
{
    return rocrand_device::detail::uniform(*state);
}
__ROSEHIP_FOR_STATE double rocrand_uniform_double(State *state)
{
    return rocrand_device::detail::uniform_double(*state);
}
__ROSEHIP_FOR_STATE float rocrand_normal(State *state)
{
    return rocrand_device::detail::normal(*state, Kind());
}
__ROSEHIP_FOR_STATE double rocrand_normal_double(State *state)
{
    return rocrand_device::detail::normal_double(*state, Kind());
}
__ROSEHIP_FOR_STATE float rocrand_log_normal(State *state, float mean, float deviation)
{
    return expf(mean + deviation * rocrand_normal(state));
}
__ROSEHIP_FOR_STATE double rocrand_log_normal_double(State *state, double mean, double deviation)
{
    return exp(mean + deviation * rocrand_normal_double(state));
}
__ROSEHIP_FOR_STATE unsigned rocrand_poisson(State *state, double lambda)
{
    return rocrand_device::detail::poisson(*state, lambda, Kind());
}
__ROSEHIP_FOR_STATE unsigned rocrand_discrete(State *state, const rocrand_discrete_distribution_st *table)
{
    return rocrand_device::detail::discrete(rocrand(state), *table, Kind());
}

/* Braces evaluate from left to right. */
__ROSEHIP_FOR_STATE float2 rocrand_uniform2(State *state)
{
    return float2{rocrand_uniform(state), rocrand_uniform(state)};
}
__ROSEHIP_FOR_STATE double2 rocrand_uniform_double2(State *state)
{
    return double2{rocrand_uniform_double(state), rocrand_uniform_double(state)};
}
__ROSEHIP_FOR_STATE float2 rocrand_normal2(State *state)
{
    return rocrand_device::detail::normal2(*state);
}
__ROSEHIP_FOR_STATE double2 rocrand_normal_double2(State *state)
{
    return rocrand_device::detail::normal_double2(*state);
}

__ROSEHIP_RAND float2 rocrand_normal2(rocrand_state_mtgp32 *state)
{
    return rocrand_device::detail::normal2(*state);
}
__ROSEHIP_RAND double2 rocrand_normal_double2(rocrand_state_mtgp32 *state)
{
    return double2{rocrand_normal_double(state), rocrand_normal_double(state)};
}

__ROSEHIP_FOR_STATE float2 rocrand_log_normal2(State *state, float mean, float deviation)
{
    float2 pair = rocrand_normal2(state);
    return make_float2(expf(mean + deviation * pair.x), expf(mean + deviation * pair.y));
}

__ROSEHIP_FOR_STATE double2 rocrand_log_normal_double2(State *state, double mean, double deviation)
{
    double2 pair = rocrand_normal_double2(state);
    return make_double2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y));
}

__ROSEHIP_RAND uint4 rocrand4(rocrand_state_philox4x32_10 *state)
{
    return state->next4();
}

__ROSEHIP_RAND float4 rocrand_uniform4(rocrand_state_philox4x32_10 *state)
{
    using rocrand_device::detail::as_float;
    uint4 words = rocrand4(state);
    return make_float4(as_float(words.x), as_float(words.y), as_float(words.z), as_float(words.w));
}

__ROSEHIP_RAND float4 rocrand_normal4(rocrand_state_philox4x32_10 *state)
{
    float4 u = rocrand_uniform4(state);
    float2 first = rocrand_device::detail::normal_pair(u.x, u.y),
           second = rocrand_device::detail::normal_pair(u.z, u.w);
    return make_float4(first.x, first.y, second.x, second.y);
}

#define __ROSEHIP_RAND_TWICE(Type, call)                                                                               \
    Type##2 first = call, second = call;                                                                               \
    return make_##Type##4(first.x, first.y, second.x, second.y)

__ROSEHIP_RAND double4 rocrand_uniform_double4(rocrand_state_philox4x32_10 *state)
{
    __ROSEHIP_RAND_TWICE(double, rocrand_uniform_double2(state));
}
__ROSEHIP_RAND double4 rocrand_normal_double4(rocrand_state_philox4x32_10 *state)
{
    __ROSEHIP_RAND_TWICE(double, rocrand_normal_double2(state));
}
__ROSEHIP_RAND float4 rocrand_log_normal4(rocrand_state_philox4x32_10 *state, float mean, float deviation)
{
    __ROSEHIP_RAND_TWICE(float, rocrand_log_normal2(state, mean, deviation));
}
__ROSEHIP_RAND double4 rocrand_log_normal_double4(rocrand_state_philox4x32_10 *state, double mean, double deviation)
{
    __ROSEHIP_RAND_TWICE(double, rocrand_log_normal_double2(state, mean, deviation));
}

__ROSEHIP_RAND uint4 rocrand_poisson4(rocrand_state_philox4x32_10 *state, double lambda)
{
    return uint4{rocrand_poisson(state, lambda), rocrand_poisson(state, lambda), rocrand_poisson(state, lambda),
                 rocrand_poisson(state, lambda)};
}

__ROSEHIP_RAND uint4 rocrand_discrete4(rocrand_state_philox4x32_10 *state,
                                       const rocrand_discrete_distribution_st *table)
{
    return uint4{rocrand_discrete(state, table), rocrand_discrete(state, table), rocrand_discrete(state, table),
                 rocrand_discrete(state, table)};
}
#endif

#endif
