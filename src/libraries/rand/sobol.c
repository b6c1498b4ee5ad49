/* The direction vectors of Sobol's sequence, from Joe and Kuo's numbers (see NOTICE).
 *
 * joe-kuo.bin is a stream of bits, from the lowest of each byte. For each dimension after the first it has the degree s
 * of its polynomial in 5 bits, then the s - 1 inner coefficients, and then, for each k below s, the upper k bits of the
 * odd initial number k. */
#include <pthread.h>

#include "libraries/rand/rand.h"

RH_EMBED(joe_kuo, RH_SOURCE_FOLDER "/rand/joe-kuo.bin");

/* Pages that are never touched cost nothing. */
static struct {
    uint32_t narrow[RH_SOBOL_DIMENSIONS][32];
    uint64_t wide[RH_SOBOL_DIMENSIONS][64];
} directions[2];
static uint32_t narrow_scrambles[RH_SOBOL_DIMENSIONS];
static uint64_t wide_scrambles[RH_SOBOL_DIMENSIONS];

static uint64_t read_bits(size_t *place, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++, ++*place)
        value |= (uint64_t)(joe_kuo[*place / 8] >> *place % 8 & 1) << i;
    return value;
}

static void make_plain(void)
{
    size_t place = 0;
    for (int dimension = 0; dimension < RH_SOBOL_DIMENSIONS; dimension++) {
        uint64_t *v = directions[0].wide[dimension];
        int degree = dimension ? (int)read_bits(&place, 5) : 64;
        uint64_t coefficients = dimension ? read_bits(&place, degree - 1) : 0;
        for (int k = 0; k < degree; k++)
            v[k] = (2 * (dimension ? read_bits(&place, k) : 0) + 1) << (63 - k);
        for (int k = degree; k < 64; k++) {
            v[k] = v[k - degree] ^ v[k - degree] >> degree;
            for (int back = 1; back < degree; back++)
                v[k] ^= v[k - back] & -(coefficients >> (degree - 1 - back) & 1);
        }
        for (int k = 0; k < 32; k++)
            directions[0].narrow[dimension][k] = v[k] >> 32;
    }
}

/* SplitMix64. */
static uint64_t next_word(uint64_t *state)
{
    uint64_t word = *state += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

/* Matousek's: each digit is added to a random choice of those below it, which keeps the points as even as they were. */
static void make_scrambled(void)
{
    const uint64_t (*plain)[64] = rh_sobol_directions(64, false);
    uint64_t state = 0;
    for (int dimension = 0; dimension < RH_SOBOL_DIMENSIONS; dimension++) {
        uint64_t *v = directions[1].wide[dimension];
        for (int digit = 0; digit < 64; digit++) {
            uint64_t column = (next_word(&state) | UINT64_C(1) << 63) >> digit;
            for (int k = digit; k < 64; k++)
                v[k] ^= column & -(plain[dimension][k] >> (63 - digit) & 1);
        }
        for (int k = 0; k < 32; k++)
            directions[1].narrow[dimension][k] = v[k] >> 32;
        narrow_scrambles[dimension] = (wide_scrambles[dimension] = next_word(&state)) >> 32;
    }
}

const void *rh_sobol_directions(int bits, bool is_scrambled)
{
    static pthread_once_t once[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
    pthread_once(&once[is_scrambled], is_scrambled ? make_scrambled : make_plain);
    return bits == 32 ? (void *)directions[is_scrambled].narrow : (void *)directions[is_scrambled].wide;
}

const void *rh_sobol_scrambles(int bits)
{
    rh_sobol_directions(bits, true);
    return bits == 32 ? (void *)narrow_scrambles : (void *)wide_scrambles;
}

enum rh_status rh_rand_get_directions(struct rh_rand_call *call)
{
    int plain = call->count == 32 ? ROCRAND_DIRECTION_VECTORS_32_JOEKUO6 : ROCRAND_DIRECTION_VECTORS_64_JOEKUO6;
    if (call->mode != plain && call->mode != plain + 1)
        return RH_BAD_VALUE;
    return RH_GIVE(const void *, call->out, rh_sobol_directions((int)call->count, call->mode != plain));
}

enum rh_status rh_rand_get_scrambles(struct rh_rand_call *call)
{
    return RH_GIVE(const void *, call->out, rh_sobol_scrambles((int)call->count));
}
