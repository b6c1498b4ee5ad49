/* The generators that a thread can run by itself, on the host or the device. XORWOW, Philox and MRG32k3a give
 * rocRAND's sequences. */
#ifndef ROCRAND_DETAIL_ENGINES_H
#define ROCRAND_DETAIL_ENGINES_H

#include <hip/hip_runtime.h>
#include <rocrand/detail/xorwow_jumps.h>

#define __ROSEHIP_RAND __host__ __device__ inline

#define ROCRAND_XORWOW_DEFAULT_SEED 0ULL
#define ROCRAND_PHILOX4x32_DEFAULT_SEED 0xdeadbeefdeadbeefULL
#define ROCRAND_MRG32K3A_DEFAULT_SEED 12345ULL

namespace rocrand_device
{
namespace detail
{
typedef unsigned long long uint64;

/* How a generator's numbers become others: see distributions.h. */
struct of_words {
};
struct of_residues {
};
struct of_points {
};

/* Normal numbers come in pairs, and the second waits here. */
struct spare_normals {
    double spare_double;
    float spare_float;
    bool has_double, has_float;
};
} // namespace detail

/* Marsaglia's xorshift with a Weyl sequence. */
class xorwow_engine
{
public:
    typedef detail::of_words kind;
    detail::spare_normals spares;
    unsigned weyl, words[5];

    __ROSEHIP_RAND xorwow_engine(detail::uint64 seed = ROCRAND_XORWOW_DEFAULT_SEED, detail::uint64 subsequence = 0,
                                 detail::uint64 offset = 0)
        : spares()
    {
        unsigned low = 1228688033u * ((unsigned)seed ^ 0x2c7f967fu),
                 high = 2073658381u * ((unsigned)(seed >> 32) ^ 0xa03697cbu);
        words[0] = 123456789u + low;
        words[1] = 362436069u ^ low;
        words[2] = 521288629u + high;
        words[3] = 88675123u ^ high;
        words[4] = 5783321u + low;
        weyl = 6615241u + low + high;
        discard_subsequence(subsequence);
        discard(offset);
    }

    __ROSEHIP_RAND unsigned next()
    {
        shift();
        return words[4] + (weyl += 362437);
    }

    __ROSEHIP_RAND unsigned operator()() { return next(); }

    __ROSEHIP_RAND void discard(detail::uint64 count)
    {
        weyl += (unsigned)count * 362437;
        for (unsigned i = 0; i < count % 128; i++)
            shift();
        jump(count / 128, 7);
    }

    __ROSEHIP_RAND void discard_subsequence(detail::uint64 count) { jump(count, 64); }
    __ROSEHIP_RAND void discard_sequence(detail::uint64 count) { jump(count, 64); }

private:
    __ROSEHIP_RAND void shift()
    {
        unsigned mixed = words[0] ^ words[0] >> 2;
        for (int i = 0; i < 4; i++)
            words[i] = words[i + 1];
        words[4] ^= words[4] << 4 ^ mixed ^ mixed << 1;
    }

    /* A state far ahead is a sum of some of the next 160. */
    __ROSEHIP_RAND void jump(detail::uint64 count, int row)
    {
        static constexpr unsigned polynomials[128][5] = __ROSEHIP_XORWOW_JUMPS;
        for (; count; count /= 2, row++) {
            if (count % 2 == 0)
                continue;
            unsigned sum[5] = {};
            for (int part = 0; part < 5; part++)
                for (unsigned bit = 0, terms = polynomials[row][part]; bit < 32; bit++, terms /= 2, shift())
                    for (int i = 0; i < 5; i++)
                        sum[i] ^= words[i] & (0 - terms % 2);
            for (int i = 0; i < 5; i++)
                words[i] = sum[i];
        }
    }
};

/* Salmon, Moraes, Dror and Shaw's: ten rounds of a cipher over a counter. */
class philox4x32_10_engine
{
public:
    typedef detail::of_words kind;

    __ROSEHIP_RAND philox4x32_10_engine(detail::uint64 seed = ROCRAND_PHILOX4x32_DEFAULT_SEED,
                                        detail::uint64 subsequence = 0, detail::uint64 offset = 0)
        : low(offset / 4), high(subsequence), key(seed), block(encrypt(seed, low, high)), spares(), used(offset % 4)
    {
    }

    __ROSEHIP_RAND static uint4 encrypt(detail::uint64 key, detail::uint64 low, detail::uint64 high)
    {
        unsigned a = (unsigned)low, b = (unsigned)(low >> 32), c = (unsigned)high, d = (unsigned)(high >> 32);
#pragma GCC unroll 10
        for (unsigned round = 0; round < 10; round++) {
            detail::uint64 first = 0xd2511f53ull * a, second = 0xcd9e8d57ull * c;
            a = (unsigned)(second >> 32) ^ b ^ ((unsigned)key + round * 0x9e3779b9u);
            c = (unsigned)(first >> 32) ^ d ^ ((unsigned)(key >> 32) + round * 0xbb67ae85u);
            b = (unsigned)second;
            d = (unsigned)first;
        }
        return make_uint4(a, b, c, d);
    }

    /* The four words from the `start`th on. */
    __ROSEHIP_RAND static uint4 splice(uint4 a, uint4 b, unsigned start)
    {
        return start == 0   ? a
               : start == 1 ? make_uint4(a.y, a.z, a.w, b.x)
               : start == 2 ? make_uint4(a.z, a.w, b.x, b.y)
                            : make_uint4(a.w, b.x, b.y, b.z);
    }

    __ROSEHIP_RAND unsigned next()
    {
        unsigned word = splice(block, block, used).x;
        if (++used == 4) {
            used = 0;
            advance(1);
        }
        return word;
    }

    __ROSEHIP_RAND uint4 next4()
    {
        uint4 before = block;
        advance(1);
        return splice(before, block, used);
    }

    __ROSEHIP_RAND unsigned operator()() { return next(); }

    __ROSEHIP_RAND void discard(detail::uint64 count)
    {
        used += count % 4;
        advance(count / 4 + used / 4);
        used %= 4;
    }

    __ROSEHIP_RAND void discard_subsequence(detail::uint64 count)
    {
        high += count;
        advance(0);
    }

    __ROSEHIP_RAND void discard_sequence(detail::uint64 count) { discard_subsequence(count); }

private:
    detail::uint64 low, high, key;
    uint4 block;

public:
    detail::spare_normals spares;

private:
    unsigned used;

    __ROSEHIP_RAND void advance(detail::uint64 blocks)
    {
        high += (low += blocks) < blocks;
        block = encrypt(key, low, high);
    }
};

/* L'Ecuyer's two recurrences. Its numbers lie from 1 to the first modulus. */
class mrg32k3a_engine
{
public:
    typedef detail::of_residues kind;
    detail::spare_normals spares;
    unsigned words[6];

    __ROSEHIP_RAND mrg32k3a_engine(detail::uint64 seed = ROCRAND_MRG32K3A_DEFAULT_SEED, detail::uint64 subsequence = 0,
                                   detail::uint64 offset = 0)
        : spares()
    {
        seed = seed ? seed : ROCRAND_MRG32K3A_DEFAULT_SEED;
        for (int i = 0; i < 6; i++) {
            unsigned factor = i % 2 ? (unsigned)(seed >> 32) ^ 0xaaaaaaaau : (unsigned)seed ^ 0x55555555u;
            words[i] = (unsigned)reduce(
                (reduce((factor >> 17) * seed, i / 3) << 17) + reduce(factor % (1 << 17) * seed, i / 3), i / 3);
        }
        discard_subsequence(subsequence);
        discard(offset);
    }

    __ROSEHIP_RAND unsigned next()
    {
        unsigned first = (unsigned)reduce(1403580ull * words[1] + 810728ull * (modulus(0) - words[0]), 0);
        unsigned second = (unsigned)reduce(527612ull * words[5] + 1370589ull * (modulus(1) - words[3]), 1);
        for (int i = 0; i < 5; i++)
            words[i] = words[i + 1];
        words[2] = first;
        words[5] = second;
        return first - second + (first <= second ? modulus(0) : 0);
    }

    __ROSEHIP_RAND unsigned operator()() { return next(); }

    /* The matrices take each recurrence 1, 2^76 and 2^127 steps on. */
    __ROSEHIP_RAND void discard(detail::uint64 count)
    {
        jump(count, {0u, 1u, 0u, 0u, 0u, 1u, 4294156359u, 1403580u, 0u},
             {0u, 1u, 0u, 0u, 0u, 1u, 4293573854u, 0u, 527612u});
    }

    __ROSEHIP_RAND void discard_subsequence(detail::uint64 count)
    {
        jump(count,
             {82758667u, 1871391091u, 4127413238u, 3672831523u, 69195019u, 1871391091u, 3672091415u, 3528743235u,
              69195019u},
             {1511326704u, 3759209742u, 1610795712u, 4292754251u, 1511326704u, 3889917532u, 3859662829u, 4292754251u,
              3708466080u});
    }

    __ROSEHIP_RAND void discard_sequence(detail::uint64 count)
    {
        jump(count,
             {2427906178u, 3580155704u, 949770784u, 226153695u, 1230515664u, 3580155704u, 1988835001u, 986791581u,
              1230515664u},
             {1464411153u, 277697599u, 1610723613u, 32183930u, 1464411153u, 1022607788u, 2824425944u, 32183930u,
              2093834863u});
    }

private:
    struct matrix {
        unsigned at[9];
    };

    __ROSEHIP_RAND static unsigned modulus(int which) { return which ? 4294944443u : 4294967087u; }

    /* For the first modulus, this is complete only below 2^56. rocRAND's seeding goes beyond that. */
    __ROSEHIP_RAND static detail::uint64 reduce(detail::uint64 value, int which)
    {
        for (int i = 0; i <= which; i++)
            value = (value >> 32) * (0 - modulus(which)) + (unsigned)value;
        return value < modulus(which) ? value : value - modulus(which);
    }

    __ROSEHIP_RAND static unsigned dot(const unsigned *row, const unsigned *column, int step, int which)
    {
        detail::uint64 sum = 0;
        for (int k = 0; k < 3; k++)
            sum += reduce((detail::uint64)row[k] * column[k * step], which);
        return (unsigned)reduce(sum, which);
    }

    __ROSEHIP_RAND void jump_one(detail::uint64 count, matrix power, int which)
    {
        for (unsigned *own = words + 3 * which; count; count /= 2) {
            const unsigned before[] = {own[0], own[1], own[2]};
            const matrix root = power;
            for (int i = 0; i < 3; i++)
                own[i] = count % 2 ? dot(root.at + 3 * i, before, 1, which) : before[i];
            for (int i = 0; i < 9; i++)
                power.at[i] = dot(root.at + i / 3 * 3, root.at + i % 3, 3, which);
        }
    }

    __ROSEHIP_RAND void jump(detail::uint64 count, matrix first, matrix second)
    {
        jump_one(count, first, 0);
        jump_one(count, second, 1);
    }
};

/* One dimension of Sobol's sequence, in the order of the Gray code. */
template <class Word> class sobol_engine
{
public:
    typedef detail::of_points kind;

    sobol_engine() = default;

    __ROSEHIP_RAND sobol_engine(const Word *vectors, Word scramble_constant, Word offset)
        : scramble(scramble_constant), index(0)
    {
        for (int i = 0; i < bits; i++)
            directions[i] = vectors[i];
        discard(offset);
    }

    __ROSEHIP_RAND Word current() const { return point; }

    __ROSEHIP_RAND Word next()
    {
        Word before = point;
        point ^= directions[++index ? __builtin_ctzll(index) : bits - 1];
        return before;
    }

    __ROSEHIP_RAND Word operator()() { return next(); }

    __ROSEHIP_RAND void discard(detail::uint64 count = 1)
    {
        index += (Word)count;
        point = scramble;
        for (Word gray = index ^ index >> 1; gray; gray &= gray - 1)
            point ^= directions[__builtin_ctzll(gray)];
    }

    __ROSEHIP_RAND void discard_stride(Word stride) { discard(stride); }

private:
    enum { bits = 8 * sizeof(Word) };
    Word scramble, index, point, directions[bits];
};

template <class Word> struct scrambled_sobol_engine : sobol_engine<Word> {
    using sobol_engine<Word>::sobol_engine;
};
} // namespace rocrand_device

#endif
