/* Generators and their settings. */
#include <hiprand/hiprand.h>
#include <stdlib.h>

#include "libraries/common/narrow.h"
#include "libraries/rand/rand.h"

int rh_rocrand_status(enum rh_status status)
{
    static const rocrand_status codes[RH_STATUS_COUNT] = {
        [RH_BAD_HANDLE] = ROCRAND_STATUS_NOT_CREATED,
        [RH_BAD_POINTER] = ROCRAND_STATUS_OUT_OF_RANGE,
        [RH_BAD_VALUE] = ROCRAND_STATUS_OUT_OF_RANGE,
        [RH_BAD_TYPE] = ROCRAND_STATUS_TYPE_ERROR,
        [RH_UNSUPPORTED] = ROCRAND_STATUS_TYPE_ERROR,
        [RH_NO_MEMORY] = ROCRAND_STATUS_ALLOCATION_FAILED,
        [RH_NO_PROVIDER] = ROCRAND_STATUS_INTERNAL_ERROR,
        [RH_FAILED] = ROCRAND_STATUS_LAUNCH_FAILURE,
        [RH_NOT_A_MULTIPLE] = ROCRAND_STATUS_LENGTH_NOT_MULTIPLE,
    };
    return codes[status];
}

/* The others are the same in both. */
int rh_hiprand_status(enum rh_status status)
{
    return status == RH_FAILED        ? HIPRAND_STATUS_LAUNCH_FAILURE
           : status == RH_NO_PROVIDER ? HIPRAND_STATUS_INITIALIZATION_FAILED
           : status == RH_UNSUPPORTED ? HIPRAND_STATUS_NOT_IMPLEMENTED
                                      : rh_rocrand_status(status);
}

static const struct {
    hiprandRngType_t hip;
    rocrand_rng_type roc;
    enum rh_generator_kind kind;
} kinds[] = {
#define BOTH(name) HIPRAND_RNG_##name, ROCRAND_RNG_##name
    {BOTH(PSEUDO_DEFAULT), RH_XORWOW},
    {BOTH(PSEUDO_XORWOW), RH_XORWOW},
    {BOTH(PSEUDO_MRG32K3A), RH_MRG32K3A},
    {BOTH(PSEUDO_MTGP32), RH_MTGP32},
    {BOTH(PSEUDO_MT19937), RH_MT19937},
    {BOTH(PSEUDO_PHILOX4_32_10), RH_PHILOX},
    {BOTH(QUASI_DEFAULT), RH_SOBOL_32},
    {BOTH(QUASI_SOBOL32), RH_SOBOL_32},
    {BOTH(QUASI_SOBOL64), RH_SOBOL_64},
    {BOTH(QUASI_SCRAMBLED_SOBOL32), RH_SCRAMBLED_SOBOL_32},
    {BOTH(QUASI_SCRAMBLED_SOBOL64), RH_SCRAMBLED_SOBOL_64},
};

enum rh_generator_kind rh_hip_generator(int type)
{
    for (size_t i = 0; i < RH_COUNT(kinds); i++)
        if ((int)kinds[i].hip == type)
            return kinds[i].kind;
    return RH_NO_GENERATOR;
}

enum rh_generator_kind rh_roc_generator(int type)
{
    for (size_t i = 0; i < RH_COUNT(kinds); i++)
        if ((int)kinds[i].roc == type)
            return kinds[i].kind;
    return type >= ROCRAND_RNG_PSEUDO_MRG31K3P && type <= ROCRAND_RNG_PSEUDO_THREEFRY4_64_20 ? RH_UNBUILT_GENERATOR
                                                                                             : RH_NO_GENERATOR;
}

double rh_half_value(half value)
{
    return rh_half_to_float(value.x);
}

enum rh_status rh_rand_create_generator(struct rh_rand_call *call)
{
    if (call->kind <= RH_UNBUILT_GENERATOR)
        return call->kind ? rh_unsupported(call->name, "the generators MRG31k3p, LFSR113 and Threefry") : RH_BAD_TYPE;
    if (!call->out)
        return RH_BAD_POINTER;
    rocrand_generator generator = *(rocrand_generator *)call->out = malloc(sizeof *generator);
    if (generator)
        *generator =
            (struct rocrand_generator_base_type){.kind = call->kind, .fills_host = call->fills_host, .dimensions = 1};
    return generator ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_rand_destroy_generator(struct rh_rand_call *call)
{
    rocrand_generator generator = call->generator;
    if (generator && generator->memory)
        (void)hipFree(generator->memory);
    if (generator && generator->table)
        (void)hipFree(generator->table);
    free(generator);
    return RH_OK;
}

enum rh_status rh_rand_set_stream(struct rh_rand_call *call)
{
    return call->generator ? RH_GIVE(hipStream_t, &call->generator->stream, call->stream) : RH_BAD_HANDLE;
}

/* Whether it is a generator of that sort. If so, it will start again. */
static enum rh_status restart(rocrand_generator generator, bool is_quasi)
{
    if (!generator || (generator->kind >= RH_SOBOL_32) != is_quasi)
        return generator ? RH_BAD_TYPE : RH_BAD_HANDLE;
    generator->has_started = false;
    return RH_OK;
}

enum rh_status rh_rand_set_seed(struct rh_rand_call *call)
{
    enum rh_status status = restart(call->generator, false);
    return status ? status : RH_GIVE(uint64_t, &call->generator->seed, call->count);
}

enum rh_status rh_rand_set_offset(struct rh_rand_call *call)
{
    rocrand_generator generator = call->generator;
    if (!generator || generator->kind == RH_MTGP32 || generator->kind == RH_MT19937)
        return generator ? RH_BAD_TYPE : RH_BAD_HANDLE;
    generator->has_started = false;
    generator->offset = call->count;
    return RH_OK;
}

/* All orderings give the legacy one. */
enum rh_status rh_rand_set_ordering(struct rh_rand_call *call)
{
    bool is_quasi = call->mode == ROCRAND_ORDERING_QUASI_DEFAULT;
    if (!is_quasi && (call->mode < ROCRAND_ORDERING_PSEUDO_BEST || call->mode > ROCRAND_ORDERING_PSEUDO_DYNAMIC))
        return call->generator ? RH_BAD_VALUE : RH_BAD_HANDLE;
    enum rh_status status = restart(call->generator, is_quasi);
    return status == RH_BAD_TYPE ? RH_BAD_VALUE : status;
}

enum rh_status rh_rand_set_dimensions(struct rh_rand_call *call)
{
    if (call->generator && (call->count < 1 || call->count > RH_SOBOL_DIMENSIONS))
        return RH_BAD_VALUE;
    enum rh_status status = restart(call->generator, true);
    if (status)
        return status;
    call->generator->dimensions = (unsigned)call->count;
    void *memory = call->generator->memory;
    call->generator->memory = NULL;
    return memory ? rh_status_of(hipFree(memory)) : RH_OK;
}

enum rh_status rh_rand_get_version(struct rh_rand_call *call)
{
    return RH_GIVE(int, call->out, call->mode);
}
