/* Turns a generator's numbers into those of a distribution, by rocRAND's formulas. */
#ifndef ROCRAND_DETAIL_DISTRIBUTIONS_H
#define ROCRAND_DETAIL_DISTRIBUTIONS_H

#include <math.h>
#include <rocrand/detail/engines.h>
#include <rocrand/rocrand.h>

namespace rocrand_device
{
namespace detail
{
/* From the next number of a generator of that kind. Uniform numbers are above 0, and at most 1. */
template <class Word> __ROSEHIP_RAND Word as_bits(Word word, of_words)
{
    return word;
}
template <class Word> __ROSEHIP_RAND Word as_bits(Word word, of_points)
{
    return word;
}
__ROSEHIP_RAND unsigned as_bits(unsigned residue, of_residues)
{
    return (unsigned)((residue - 1) * 1.000000048661607);
}

__ROSEHIP_RAND float as_float(unsigned word)
{
    return (float)word * 2.3283064365386963e-10f + 2.3283064365386963e-10f;
}
__ROSEHIP_RAND float as_float(uint64 word)
{
    return as_float((unsigned)(word >> 32));
}
__ROSEHIP_RAND double as_double(unsigned word)
{
    return (word + 1.0) / 4294967296.0;
}
__ROSEHIP_RAND double of_53_bits(uint64 bits)
{
    return (double)(long long)(bits + 1) / 9007199254740992.0;
}
__ROSEHIP_RAND double as_double(uint64 word)
{
    return of_53_bits(word >> 11);
}

template <class Engine> __ROSEHIP_RAND double uniform_double(Engine &engine, of_words)
{
    unsigned low = engine.next();
    return of_53_bits((uint64)(engine.next() >> 11) << 32 | low);
}

template <class Engine> __ROSEHIP_RAND double uniform_double(Engine &engine, of_residues)
{
    return engine.next() * 2.3283065498378288e-10;
}
template <class Engine> __ROSEHIP_RAND double uniform_double(Engine &engine, of_points)
{
    return as_double(engine.next());
}
template <class Engine> __ROSEHIP_RAND double uniform_double(Engine &engine)
{
    return uniform_double(engine, typename Engine::kind());
}

template <class Engine, class Kind> __ROSEHIP_RAND float uniform(Engine &engine, Kind)
{
    return as_float(engine.next());
}
template <class Engine> __ROSEHIP_RAND float uniform(Engine &engine, of_residues)
{
    return (float)uniform_double(engine);
}
template <class Engine> __ROSEHIP_RAND float uniform(Engine &engine)
{
    return uniform(engine, typename Engine::kind());
}

/* Box and Muller's pair, from two uniform numbers. */
__ROSEHIP_RAND float2 normal_pair(float size, float turn)
{
    float radius = sqrtf(-2 * logf(size)), sine, cosine;
#ifdef __HIP_DEVICE_COMPILE__
    __sincosf(6.2831855f * turn, &sine, &cosine);
#else
    sine = sinf(6.2831855f * turn);
    cosine = cosf(6.2831855f * turn);
#endif
    return make_float2(radius * sine, radius * cosine);
}

__ROSEHIP_RAND double2 normal_pair(double size, double turn)
{
    double radius = sqrt(-2 * log(size)), sine, cosine;
#ifdef __HIP_DEVICE_COMPILE__
    sincospi(2 * turn, &sine, &cosine);
#else
    sine = sin(6.283185307179586 * turn);
    cosine = cos(6.283185307179586 * turn);
#endif
    return make_double2(radius * sine, radius * cosine);
}

template <class Engine> __ROSEHIP_RAND float2 normal2(Engine &engine)
{
    float size = uniform(engine);
    return normal_pair(size, uniform(engine));
}

template <class Engine> __ROSEHIP_RAND double for_normal(Engine &engine, of_words)
{
    unsigned low = engine.next();
    return of_53_bits((uint64)engine.next() << 21 ^ low);
}

/* rocRAND rounds these to floats. */
template <class Engine> __ROSEHIP_RAND double for_normal(Engine &engine, of_residues)
{
    return uniform(engine);
}

template <class Engine> __ROSEHIP_RAND double2 normal_double2(Engine &engine)
{
    double size = for_normal(engine, typename Engine::kind());
    return normal_pair(size, for_normal(engine, typename Engine::kind()));
}

/* Winitzki's approximation of the normal distribution's quantile, which is good to two parts in a thousand. */
__ROSEHIP_RAND double rough_quantile(double p)
{
    double logarithm = log(4 * p * (1 - p)), middle = 2 / (3.141592653589793 * 0.147) + logarithm / 2;
    return p < 1 ? copysign(sqrt(2 * (sqrt(middle * middle - logarithm / 0.147) - middle)), p - 0.5) : 0;
}

#ifdef __HIP_DEVICE_COMPILE__
__ROSEHIP_RAND float lower_quantile(float p)
{
    return -1.4142135f * erfcinvf(2 * p);
}
__ROSEHIP_RAND double lower_quantile(double p)
{
    return -1.4142135623730951 * erfcinv(2 * p);
}
#else
/* The host has no erfcinv(). Two of Halley's steps make the approximation exact. */
__ROSEHIP_RAND double lower_quantile(double p)
{
    double x = rough_quantile(p);
    for (int i = 0; i < 2; i++) {
        double error = (erfc(-x * 0.7071067811865476) / 2 - p) * 2.5066282746310002 * exp(x * x / 2);
        x -= error / (1 + x * error / 2);
    }
    return x;
}
#endif

/* Of the middle of the word's interval. */
template <class Real, class Word> __ROSEHIP_RAND Real quantile(Word word)
{
    bool is_upper = word >> (8 * sizeof word - 1);
    Real p = ((Real)(Word)(is_upper ? ~word : word) + (Real)0.5) / 2 / (Real)((Word)1 << (8 * sizeof word - 1));
    Real x = (Real)lower_quantile(p);
    return is_upper ? -x : x;
}

template <class Engine, class Kind> __ROSEHIP_RAND float normal(Engine &engine, Kind)
{
    if (!(engine.spares.has_float = !engine.spares.has_float))
        return engine.spares.spare_float;
    float2 pair = normal2(engine);
    engine.spares.spare_float = pair.y;
    return pair.x;
}

template <class Engine, class Kind> __ROSEHIP_RAND double normal_double(Engine &engine, Kind)
{
    if (!(engine.spares.has_double = !engine.spares.has_double))
        return engine.spares.spare_double;
    double2 pair = normal_double2(engine);
    engine.spares.spare_double = pair.y;
    return pair.x;
}

template <class Engine> __ROSEHIP_RAND float normal(Engine &engine, of_points)
{
    return quantile<float>(engine.next());
}
template <class Engine> __ROSEHIP_RAND double normal_double(Engine &engine, of_points)
{
    return quantile<double>(engine.next());
}

/* Stirling's series, after a shift that makes it exact. */
__ROSEHIP_RAND double log_factorial(double n)
{
    double x = n + 9, product = 1;
    for (int i = 1; i < 9; i++)
        product *= n + i;
    return (x - 0.5) * log(x) - x + 0.9189385332046727 - log(product) +
           (1 - (1 - (1 - 0.75 / (x * x)) * 2 / (7 * x * x)) / (30 * x * x)) / (12 * x);
}

template <class Engine> __ROSEHIP_RAND unsigned nearly_poisson(Engine &engine, double lambda)
{
    return (unsigned)round(lambda + sqrt(lambda) * normal_double(engine, typename Engine::kind()));
}

/* Knuth's product for a small mean, and Atkinson's rejection from the logistic distribution for a larger one. */
template <class Engine, class Kind> __ROSEHIP_RAND unsigned poisson(Engine &engine, double lambda, Kind)
{
    if (!(lambda >= 64)) {
        unsigned count = 0;
        for (double least = exp(-lambda), product = uniform_double(engine); product > least; count++)
            product *= uniform_double(engine);
        return count;
    }
    if (lambda > 4000)
        return nearly_poisson(engine, lambda);
    double slope = 3.141592653589793 / sqrt(3 * lambda), bound = log((0.767 - 3.36 / lambda) / slope) - lambda;
    for (;;) {
        double u = uniform_double(engine), odds = log((1 - u) / u), n = floor(lambda - odds / slope + 0.5);
        if (n >= 0 && odds + log(uniform_double(engine) * u * u) <= bound + n * log(lambda) - log_factorial(n))
            return (unsigned)n;
    }
}

/* By inversion, which takes exactly one number. Counts that are far below the mean are left out. */
template <class Engine> __ROSEHIP_RAND unsigned poisson(Engine &engine, double lambda, of_points)
{
    if (lambda >= 1000)
        return nearly_poisson(engine, lambda);
    double n = fmax(floor(lambda - 12 * sqrt(lambda)), 0), term = exp(n * log(lambda) - lambda - log_factorial(n));
    for (double rest = uniform_double(engine) - 1.1641532182693481e-10; (rest -= term) > 0 && term > 0;)
        term *= lambda / ++n;
    return (unsigned)n;
}

/* Walker's aliases. */
template <class Kind>
__ROSEHIP_RAND unsigned discrete(unsigned word, const rocrand_discrete_distribution_st &table, Kind)
{
    double place = table.size * (word / 4294967296.0);
    unsigned i = (unsigned)place;
    return table.offset + (place - i < table.probability[i] ? i : table.alias[i]);
}

/* These keep the order of the points. */
template <class Word> __ROSEHIP_RAND unsigned search(Word word, const rocrand_discrete_distribution_st &table)
{
    double p = (double)word / 2 / (double)((Word)1 << (8 * sizeof word - 1));
    unsigned low = 0;
    for (unsigned high = table.size - 1; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (p > table.cdf[middle])
            low = middle + 1;
        else
            high = middle;
    }
    return table.offset + low;
}

__ROSEHIP_RAND unsigned discrete(unsigned word, const rocrand_discrete_distribution_st &table, of_points)
{
    return search(word, table);
}
__ROSEHIP_RAND unsigned discrete(uint64 word, const rocrand_discrete_distribution_st &table, of_points)
{
    return search(word, table);
}
} // namespace detail
} // namespace rocrand_device

#endif
