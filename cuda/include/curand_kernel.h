/* cuRAND's functions for kernels, which are rocRAND's with other states. XORWOW and Philox give cuRAND's sequences. */
#ifndef ROSEHIP_CUDA_CURAND_KERNEL_H
#define ROSEHIP_CUDA_CURAND_KERNEL_H
#define CURAND_KERNEL_H_

#include "curand.h"

#ifdef __cplusplus
#include <rocrand/detail/cudas_formulas.h>
#include <rocrand/rocrand_kernel.h>

/* A state has no constructor, so that it can be a __device__ or __shared__ variable. */
#define __ROSEHIP_CURAND_STATE(name, ...)                                                                              \
    struct name {                                                                                                      \
        typedef __VA_ARGS__ __engine_type;                                                                             \
        alignas(__engine_type) unsigned char __bytes[sizeof(__engine_type)];                                           \
        __ROSEHIP_RAND __engine_type *__engine() { return (__engine_type *)__bytes; }                                  \
    };                                                                                                                 \
    typedef struct name name##_t;
__ROSEHIP_CURAND_STATE(curandStateXORWOW, rocrand_device::detail::with_cudas_formulas<rocrand_state_xorwow>)
__ROSEHIP_CURAND_STATE(curandStatePhilox4_32_10,
                       rocrand_device::detail::with_cudas_formulas<rocrand_state_philox4x32_10>)
__ROSEHIP_CURAND_STATE(curandStateMRG32k3a, rocrand_state_mrg32k3a)
__ROSEHIP_CURAND_STATE(curandStateMtgp32, rocrand_state_mtgp32)
__ROSEHIP_CURAND_STATE(curandStateSobol32, rocrand_state_sobol32)
__ROSEHIP_CURAND_STATE(curandStateScrambledSobol32, rocrand_state_scrambled_sobol32)
__ROSEHIP_CURAND_STATE(curandStateSobol64, rocrand_state_sobol64)
__ROSEHIP_CURAND_STATE(curandStateScrambledSobol64, rocrand_state_scrambled_sobol64)
#undef __ROSEHIP_CURAND_STATE
typedef curandStateXORWOW curandState, curandState_t;
typedef mtgp32_params mtgp32_kernel_params, mtgp32_kernel_params_t;

__ROSEHIP_RAND void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                curandStateXORWOW *state)
{
    rocrand_init(rocrand_device::detail::cudas_xorwow_seed(seed), subsequence, offset, state->__engine());
}

#define __ROSEHIP_FOR_CURAND_STATE template <class State, class = typename State::__engine_type> __ROSEHIP_RAND

__ROSEHIP_FOR_CURAND_STATE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, State *state)
{
    rocrand_init(seed, subsequence, offset, state->__engine());
}

template <class Word, class State>
__ROSEHIP_RAND void curand_init(const Word *vectors, unsigned long long offset, State *state)
{
    rocrand_init(vectors, offset, state->__engine());
}

template <class Word, class State>
__ROSEHIP_RAND void curand_init(const Word *vectors, unsigned long long scramble_constant, unsigned long long offset,
                                State *state)
{
    rocrand_init(vectors, scramble_constant, offset, state->__engine());
}

#define __ROSEHIP_CURAND_SKIP(name)                                                                                    \
    template <class State>                                                                                             \
    __ROSEHIP_RAND auto name(unsigned long long count, State *state) -> decltype((void)state->__engine())              \
    {                                                                                                                  \
        name(count, state->__engine());                                                                                \
    }
__ROSEHIP_CURAND_SKIP(skipahead)
__ROSEHIP_CURAND_SKIP(skipahead_sequence)
__ROSEHIP_CURAND_SKIP(skipahead_subsequence)
#undef __ROSEHIP_CURAND_SKIP
#undef __ROSEHIP_FOR_CURAND_STATE

#define __ROSEHIP_CURAND_FORWARD(name, other)                                                                          \
    template <class State, class... Rest>                                                                              \
    __ROSEHIP_RAND auto name(State *state, Rest... rest) -> decltype(other(state->__engine(), rest...))                \
    {                                                                                                                  \
        return other(state->__engine(), rest...);                                                                      \
    }
__ROSEHIP_CURAND_FORWARD(curand_uniform, rocrand_uniform)
__ROSEHIP_CURAND_FORWARD(curand_uniform_double, rocrand_uniform_double)
__ROSEHIP_CURAND_FORWARD(curand_uniform2_double, rocrand_uniform_double2)
__ROSEHIP_CURAND_FORWARD(curand, rocrand)
__ROSEHIP_CURAND_FORWARD(curand4, rocrand4)
__ROSEHIP_CURAND_FORWARD(curand_normal, rocrand_normal)
__ROSEHIP_CURAND_FORWARD(curand_normal2, rocrand_normal2)
__ROSEHIP_CURAND_FORWARD(curand_normal4, rocrand_normal4)
__ROSEHIP_CURAND_FORWARD(curand_normal_double, rocrand_normal_double)
__ROSEHIP_CURAND_FORWARD(curand_normal2_double, rocrand_normal_double2)
__ROSEHIP_CURAND_FORWARD(curand_normal4_double, rocrand_normal_double4)
__ROSEHIP_CURAND_FORWARD(curand_log_normal, rocrand_log_normal)
__ROSEHIP_CURAND_FORWARD(curand_log_normal2, rocrand_log_normal2)
__ROSEHIP_CURAND_FORWARD(curand_log_normal4, rocrand_log_normal4)
__ROSEHIP_CURAND_FORWARD(curand_log_normal_double, rocrand_log_normal_double)
__ROSEHIP_CURAND_FORWARD(curand_log_normal2_double, rocrand_log_normal_double2)
__ROSEHIP_CURAND_FORWARD(curand_log_normal4_double, rocrand_log_normal_double4)
__ROSEHIP_CURAND_FORWARD(curand_poisson, rocrand_poisson)
__ROSEHIP_CURAND_FORWARD(curand_poisson4, rocrand_poisson4)
__ROSEHIP_CURAND_FORWARD(curand_discrete, rocrand_discrete)
__ROSEHIP_CURAND_FORWARD(curand_discrete4, rocrand_discrete4)
#undef __ROSEHIP_CURAND_FORWARD

/* Alone of Philox's doubles, this takes one word. */
__ROSEHIP_RAND double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
    return rocrand_device::detail::as_double(curand(state));
}

__ROSEHIP_RAND float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    using rocrand_device::detail::as_cudas_float;
    uint4 words = curand4(state);
    return make_float4(as_cudas_float(words.x), as_cudas_float(words.y), as_cudas_float(words.z),
                       as_cudas_float(words.w));
}

__ROSEHIP_RAND double4 curand_uniform4_double(curandStatePhilox4_32_10 *state)
{
    __ROSEHIP_RAND_TWICE(double, curand_uniform2_double(state));
}
#endif

#endif
