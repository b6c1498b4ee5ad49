/* Saito and Matsumoto's Mersenne Twister for GPUs, which all the threads of a block of up to 256 run together. */
#ifndef ROCRAND_MTGP32_H
#define ROCRAND_MTGP32_H

#ifdef __cplusplus
#include <rocrand/detail/engines.h>
#include <rocrand/rocrand.h>
#include <stdint.h>
#include <stdlib.h>

#define MTGP_MEXP 11213
#define MTGP_N 351
#define MTGP_TN 256
#define MTGP_BN_MAX 512
#define MTGP_TS 16
#define MTGP_STATE 1024
#define MTGP_MASK 1023

struct mtgp32_params_fast_t {
    int mexp, pos, sh1, sh2;
    uint32_t tbl[MTGP_TS], tmp_tbl[MTGP_TS], flt_tmp_tbl[MTGP_TS];
    uint32_t mask;
    unsigned char poly_sha1[21];
};
typedef mtgp32_params_fast_t mtgp32_fast_params;

struct mtgp32_params {
    mtgp32_fast_params sets[MTGP_BN_MAX];
};

namespace rocrand_device
{
namespace detail
{
/* Gives the word that follows the 351 from `first` on, and returns the number that goes with it. */
__ROSEHIP_RAND unsigned twist(const mtgp32_fast_params &set, unsigned first, unsigned second, unsigned before_middle,
                              unsigned middle, unsigned *word)
{
    unsigned x = (first & set.mask) ^ second, y = x ^ x << set.sh1 ^ middle >> set.sh2;
    *word = y ^ set.tbl[y % MTGP_TS];
    before_middle ^= before_middle >> 16;
    return *word ^ set.tmp_tbl[(before_middle ^ before_middle >> 8) % MTGP_TS];
}

/* The word that follows `before` in a new state. */
__ROSEHIP_RAND unsigned spread(unsigned before, unsigned index)
{
    return 1812433253u * (before ^ before >> 30) + index;
}
} // namespace detail

class mtgp32_engine
{
public:
    typedef detail::of_points kind; /* it takes one number for each, so that the threads stay together */
    mtgp32_fast_params set;
    unsigned id, offset, words[MTGP_STATE];

    __host__ __device__ void seed(const mtgp32_fast_params &parameters, unsigned number, unsigned value)
    {
        unsigned hidden = parameters.tbl[4] ^ parameters.tbl[8] << 16, sum = hidden + (hidden >> 16);
        set = parameters;
        id = number;
        offset = 0;
        words[0] = value;
        for (unsigned i = 1; i < MTGP_STATE; i++)
            words[i] = (i == 1 ? hidden : (sum + (sum >> 8)) % 256 * 0x01010101u) ^ detail::spread(words[i - 1], i);
    }

    __ROSEHIP_RAND unsigned next()
    {
        unsigned at = offset + thread();
        unsigned number =
            detail::twist(set, word(at), word(at + 1), word(at + set.pos - 1), word(at + set.pos), &word(at + MTGP_N));
        meet();
        if (!thread())
            offset = (offset + threads()) % MTGP_STATE;
        meet();
        return number;
    }

    __ROSEHIP_RAND unsigned operator()() { return next(); }

    __ROSEHIP_RAND void copy(const mtgp32_engine *other)
    {
        for (unsigned i = thread(); i < MTGP_STATE; i += threads())
            words[i] = other->words[i];
        if (!thread()) {
            set = other->set;
            id = other->id;
            offset = other->offset;
        }
        meet();
    }

    __ROSEHIP_RAND void set_params(const mtgp32_params *parameters) { set = parameters->sets[id]; }

private:
    __ROSEHIP_RAND unsigned &word(unsigned index) { return words[index % MTGP_STATE]; }
#ifdef __HIP_DEVICE_COMPILE__
    __ROSEHIP_RAND static unsigned thread()
    {
        return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    }
    __ROSEHIP_RAND static unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
    __ROSEHIP_RAND static void meet() { __syncthreads(); }
#else
    __ROSEHIP_RAND static unsigned thread() { return 0; }
    __ROSEHIP_RAND static unsigned threads() { return 1; }
    __ROSEHIP_RAND static void meet() {}
#endif
};
} // namespace rocrand_device

typedef rocrand_device::mtgp32_engine rocrand_state_mtgp32;

inline rocrand_status rocrand_make_state_mtgp32(rocrand_state_mtgp32 *states, const mtgp32_fast_params sets[],
                                                int count, unsigned long long seed)
{
    rocrand_state_mtgp32 *made = static_cast<rocrand_state_mtgp32 *>(malloc(count * sizeof *made));
    for (int i = 0; made && i < count; i++)
        made[i].seed(sets[i], i, (unsigned)(seed ^ seed >> 32) + i + 1);
    bool is_copied = made && hipMemcpy(states, made, count * sizeof *made, hipMemcpyDefault) == hipSuccess;
    free(made);
    return is_copied ? ROCRAND_STATUS_SUCCESS : ROCRAND_STATUS_ALLOCATION_FAILED;
}

inline rocrand_status rocrand_make_constant(const mtgp32_fast_params sets[], mtgp32_params *copy)
{
    return hipMemcpy(copy, sets, sizeof *copy, hipMemcpyDefault) ? ROCRAND_STATUS_ALLOCATION_FAILED
                                                                 : ROCRAND_STATUS_SUCCESS;
}

__ROSEHIP_RAND void rocrand_mtgp32_block_copy(const rocrand_state_mtgp32 *from, rocrand_state_mtgp32 *to)
{
    to->copy(from);
}
__ROSEHIP_RAND void rocrand_mtgp32_set_params(rocrand_state_mtgp32 *state, const mtgp32_params *sets)
{
    state->set_params(sets);
}
#endif

#endif
