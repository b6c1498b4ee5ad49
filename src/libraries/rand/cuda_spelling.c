/* The codes that the cuRAND spelling has of its own. */
#include <curand.h>

#include "libraries/rand/rand.h"

int rh_curand_status(enum rh_status status)
{
    return status == RH_UNSUPPORTED ? CURAND_STATUS_TYPE_ERROR
           : status == RH_BAD_ENUM  ? CURAND_STATUS_OUT_OF_RANGE
                                    : rh_hiprand_status(status);
}

enum rh_generator_kind rh_cu_generator(int type)
{
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
        return RH_CUDAS_XORWOW;
    case CURAND_RNG_PSEUDO_MRG32K3A:
        return RH_MRG32K3A;
    case CURAND_RNG_PSEUDO_MTGP32:
        return RH_MTGP32;
    case CURAND_RNG_PSEUDO_MT19937:
        return RH_MT19937;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        return RH_PHILOX;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
        return RH_SOBOL_32;
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
        return RH_SCRAMBLED_SOBOL_32;
    case CURAND_RNG_QUASI_SOBOL64:
        return RH_SOBOL_64;
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
        return RH_SCRAMBLED_SOBOL_64;
    default:
        return RH_NO_GENERATOR;
    }
}

enum rh_status rh_curand_get_property(struct rh_rand_call *call)
{
    return rh_give_property(call->out, call->mode, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH);
}
