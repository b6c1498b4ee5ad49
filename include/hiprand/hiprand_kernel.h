/* hipRAND's functions for kernels, which are rocRAND's by other names. */
#ifndef HIPRAND_KERNEL_H
#define HIPRAND_KERNEL_H

#ifdef __cplusplus
#include <hiprand/hiprand.h>
#include <rocrand/rocrand_kernel.h>

#define HIPRAND_PHILOX4x32_DEFAULT_SEED 0ULL
#define HIPRAND_XORWOW_DEFAULT_SEED 0ULL
#define HIPRAND_MRG32K3A_DEFAULT_SEED 12345ULL
#define HIPRAND_MTGP32_DEFAULT_SEED 0ULL
#define HIPRAND_MT19937_DEFAULT_SEED 0ULL

#define __ROSEHIP_RAND_STATE(name, Base)                                                                               \
    struct name : Base {                                                                                               \
        typedef Base base;                                                                                             \
    };                                                                                                                 \
    typedef struct name name##_t;
__ROSEHIP_RAND_STATE(hiprandState, rocrand_state_xorwow)
__ROSEHIP_RAND_STATE(hiprandStateXORWOW, rocrand_state_xorwow)
__ROSEHIP_RAND_STATE(hiprandStatePhilox4_32_10, rocrand_state_philox4x32_10)
__ROSEHIP_RAND_STATE(hiprandStateMRG32k3a, rocrand_state_mrg32k3a)
__ROSEHIP_RAND_STATE(hiprandStateMtgp32, rocrand_state_mtgp32)
__ROSEHIP_RAND_STATE(hiprandStateSobol32, rocrand_state_sobol32)
__ROSEHIP_RAND_STATE(hiprandStateScrambledSobol32, rocrand_state_scrambled_sobol32)
__ROSEHIP_RAND_STATE(hiprandStateSobol64, rocrand_state_sobol64)
__ROSEHIP_RAND_STATE(hiprandStateScrambledSobol64, rocrand_state_scrambled_sobol64)
typedef hiprandStateXORWOW_t hipRandState_t;
typedef mtgp32_params mtgp32_kernel_params_t;
typedef mtgp32_fast_params mtgp32_fast_param_t;

__ROSEHIP_FOR_STATE void hiprand_init(unsigned long long seed, unsigned long long subsequence,
                                      unsigned long long offset, State *state)
{
    rocrand_init(seed, subsequence, offset, state);
}

template <class Word, class State>
__ROSEHIP_RAND void hiprand_init(const Word *vectors, unsigned long long offset, State *state)
{
    rocrand_init(vectors, offset, state);
}

template <class Word, class State>
__ROSEHIP_RAND void hiprand_init(const Word *vectors, unsigned long long scramble_constant, unsigned long long offset,
                                 State *state)
{
    rocrand_init(vectors, scramble_constant, offset, state);
}

__ROSEHIP_FOR_STATE unsigned hiprand(State *state)
{
    return (unsigned)rocrand(state);
}

#define __ROSEHIP_RAND_FORWARD(name, other)                                                                            \
    template <class State, class... Rest>                                                                              \
    __ROSEHIP_RAND auto name(State *state, Rest... rest) -> decltype(other((typename State::base *)state, rest...))    \
    {                                                                                                                  \
        return other((typename State::base *)state, rest...);                                                          \
    }
__ROSEHIP_RAND_FORWARD(hiprand_uniform, rocrand_uniform)
__ROSEHIP_RAND_FORWARD(hiprand_uniform4, rocrand_uniform4)
__ROSEHIP_RAND_FORWARD(hiprand_uniform_double, rocrand_uniform_double)
__ROSEHIP_RAND_FORWARD(hiprand_uniform2_double, rocrand_uniform_double2)
__ROSEHIP_RAND_FORWARD(hiprand_uniform4_double, rocrand_uniform_double4)
__ROSEHIP_RAND_FORWARD(hiprand4, rocrand4)
__ROSEHIP_RAND_FORWARD(hiprand_long_long, rocrand)
__ROSEHIP_RAND_FORWARD(hiprand_normal, rocrand_normal)
__ROSEHIP_RAND_FORWARD(hiprand_normal2, rocrand_normal2)
__ROSEHIP_RAND_FORWARD(hiprand_normal4, rocrand_normal4)
__ROSEHIP_RAND_FORWARD(hiprand_normal_double, rocrand_normal_double)
__ROSEHIP_RAND_FORWARD(hiprand_normal2_double, rocrand_normal_double2)
__ROSEHIP_RAND_FORWARD(hiprand_normal4_double, rocrand_normal_double4)
__ROSEHIP_RAND_FORWARD(hiprand_log_normal, rocrand_log_normal)
__ROSEHIP_RAND_FORWARD(hiprand_log_normal2, rocrand_log_normal2)
__ROSEHIP_RAND_FORWARD(hiprand_log_normal4, rocrand_log_normal4)
__ROSEHIP_RAND_FORWARD(hiprand_log_normal_double, rocrand_log_normal_double)
__ROSEHIP_RAND_FORWARD(hiprand_log_normal2_double, rocrand_log_normal_double2)
__ROSEHIP_RAND_FORWARD(hiprand_log_normal4_double, rocrand_log_normal_double4)
__ROSEHIP_RAND_FORWARD(hiprand_poisson, rocrand_poisson)
__ROSEHIP_RAND_FORWARD(hiprand_poisson4, rocrand_poisson4)
__ROSEHIP_RAND_FORWARD(hiprand_discrete, rocrand_discrete)
__ROSEHIP_RAND_FORWARD(hiprand_discrete4, rocrand_discrete4)

__ROSEHIP_RAND void hiprand_mtgp32_block_copy(const hiprandStateMtgp32_t *from, hiprandStateMtgp32_t *to)
{
    to->copy(from);
}
__ROSEHIP_RAND void hiprand_mtgp32_set_params(hiprandStateMtgp32_t *state, const mtgp32_params *sets)
{
    state->set_params(sets);
}
#endif

#endif
