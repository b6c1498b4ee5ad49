/* The host's side of hipRAND and rocRAND. */
#include <hiprand/hiprand.h>
#include <rocrand/rocrand.h>

#include "call.h"

enum { LENGTH = 300000 };

static struct array room_for(char type, long count)
{
    return (struct array){type, count, 1, 1, .stride = count, .device = hold_on_device(count * size_of(type))};
}

/* AMD's rocRAND gave these: the first three numbers and the last of one call, and the first of the next. */
TEST(sequences_are_rocrands)
{
    static const struct {
        rocrand_rng_type type;
        unsigned numbers[2][5]; /* as it is made, and with a seed or dimensions and an offset */
    } known[] = {
        {ROCRAND_RNG_PSEUDO_XORWOW,
         {{1658062815, 2775040388, 1058249674, 1696474770, 2753618520},
          {1219158610, 2095039145, 3855059324, 792502114, 4292755022}}},
        {ROCRAND_RNG_PSEUDO_MRG32K3A,
         {{3078006140, 568802633, 291704586, 2654912685, 190885069},
          {3350129417, 3825831527, 3807458852, 3484587238, 92989402}}},
        {ROCRAND_RNG_PSEUDO_PHILOX4_32_10,
         {{1713891541, 3781805453, 3159862348, 3219275781, 3087113554},
          {229835829, 3564603327, 114968756, 2052533675, 18067423}}},
        {ROCRAND_RNG_QUASI_SOBOL32,
         {{0, 2147483648, 3221225472, 207314944, 140206080},
          {2537197028, 3610938852, 1463455204, 1231663236, 2153582052}}},
    };
    static const long places[] = {0, 1, 2, LENGTH - 1, LENGTH};
    /* The first two kinds take long to seed, and rand_in_kernels has them too. */
    for (int i = TEST_SIZE(0, 4); i < 2 * COUNT(known); i++) {
        rocrand_generator generator;
        rocrand_rng_type type = known[i / 2].type;
        bool on_host = i % 4 == 1 || i % 4 == 2;
        unsigned *out = (on_host ? hold : hold_on_device)(2 * LENGTH * sizeof *out), got;
        REQUIRE(!(on_host ? rocrand_create_generator_host_blocking : rocrand_create_generator)(&generator, type));
        if (i % 2) {
            CHECK(!(type == ROCRAND_RNG_QUASI_SOBOL32 ? rocrand_set_quasi_random_generator_dimensions(generator, 6)
                                                      : rocrand_set_seed(generator, 0x123456789abcdef1)));
            CHECK(!rocrand_set_offset(generator, 987654321));
        }
        CHECK(!rocrand_generate(generator, out, LENGTH) && !rocrand_generate(generator, out + LENGTH, LENGTH));
        NAME_CALL("rocrand_generate of type %d", type);
        DESCRIBE_CALL("%s an offset", i % 2 ? "with" : "without");
        for (int k = 0; k < COUNT(places); k++)
            if (!CHECK_HIP(hipMemcpy(&got, out + places[k], sizeof got, hipMemcpyDefault)) ||
                got != known[i / 2].numbers[i % 2][k])
                report("gave another number at", (double)places[k]);
        CHECK(!rocrand_destroy_generator(generator));
        release();
    }
}

/* Hashes the words of calls of these lengths. */
static uint64_t hash_of_calls(rocrand_rng_type type, const long *lengths, long total)
{
    rocrand_generator generator;
    unsigned *out = hold_on_device(total * sizeof *out), *words = hold(total * sizeof *out);
    uint64_t hash = 0;
    CHECK(!rocrand_create_generator(&generator, type));
    for (long done = 0; done < total; done += *lengths++)
        CHECK(!rocrand_generate(generator, out + done, *lengths));
    CHECK_HIP(hipMemcpy(words, out, total * sizeof *out, hipMemcpyDefault));
    for (long i = 0; i < total; i++)
        hash = (hash ^ hash >> 29) * 1099511628211u + words[i];
    CHECK(!rocrand_destroy_generator(generator));
    release();
    return hash;
}

/* The hashes are those of the CPU's kernels for short calls. A GPU, and a long call on the CPU, have other kernels. */
TEST(twisters_give_one_sequence_on_every_device_in_calls_of_any_length)
{
    enum { LONG = 1 << 25, TOTAL = LONG + 1000000 };
    static const long lengths[][5] = {{LONG / 2, LONG / 2, TOTAL - LONG}, {5, 100000, LONG + 7, 20000, 879988}};
    if (test_is_small())
        SKIP("the calls are long");
    for (int i = 0; i < COUNT(lengths); i++) {
        CHECK_EQ(hash_of_calls(ROCRAND_RNG_PSEUDO_MTGP32, lengths[i], TOTAL), 1214281513872124293u);
        CHECK_EQ(hash_of_calls(ROCRAND_RNG_PSEUDO_MT19937, lengths[i], TOTAL), 1799234247876294514u);
    }
}

/* Each bound is some six standard errors. */
static void check_moments(const char *what, hiprandStatus_t status, struct array out, double mean, double variance)
{
    NAME_CALL("hiprandGenerate%s", what);
    if (!succeeded(status))
        return;
    const number *values = fetched(out).values;
    double moments[3] = {0}, error = 6 / sqrt((double)out.rows), last = 0;
    for (long i = 0; i < out.rows; i++) {
        double value = (creal(values[i]) - mean) / sqrt(variance);
        moments[0] += value / (double)out.rows;
        moments[1] += (value * value - 1) / 2 / (double)out.rows;
        moments[2] += value * last / (double)out.rows;
        last = value;
    }
    for (int i = 0; i < (strstr(call.details, "quasi") ? 2 : 3); i++)
        if (!(fabs(moments[i]) < error))
            report((const char *[]){"has a mean off by", "has a deviation off by", "has neighbours correlated by"}[i],
                   moments[i]);
}

#define DRAW(Name, type, mean, variance, ...)                                                                          \
    do {                                                                                                               \
        struct array out = room_for(type, TEST_SIZE(LENGTH / 3, 2000));                                                \
        check_moments(#Name, hiprandGenerate##Name(generator, (void *)out.device, out.rows, ##__VA_ARGS__), out, mean, \
                      variance);                                                                                       \
        release();                                                                                                     \
    } while (0)

TEST(each_generator)
{
    static const hiprandRngType_t types[] = {HIPRAND_RNG_PSEUDO_XORWOW, HIPRAND_RNG_PSEUDO_MRG32K3A,
                                             HIPRAND_RNG_PSEUDO_MTGP32, HIPRAND_RNG_PSEUDO_MT19937,
                                             HIPRAND_RNG_QUASI_SOBOL32, HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL32,
                                             HIPRAND_RNG_QUASI_SOBOL64, HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL64};
    for (int i = 0; i < COUNT(types); i++) {
        hiprandGenerator_t generator;
        REQUIRE(!hiprandCreateGenerator(&generator, types[i]));
        DESCRIBE_CALL("%s type %d", types[i] >= HIPRAND_RNG_QUASI_DEFAULT ? "quasi-random" : "pseudo-random", types[i]);
        DRAW(Uniform, 's', 0.5, 1.0 / 12);
        DRAW(NormalDouble, 'd', -1, 9, -1, 3);
        CHECK(!hiprandDestroyGenerator(generator));
    }
}

TEST(each_distribution)
{
    hiprandGenerator_t generator;
    double log_mean = exp(0.5 + 1.0 / 32), log_variance = expm1(1.0 / 16) * log_mean * log_mean;
    REQUIRE(!hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10));
    DESCRIBE_CALL("Philox");
    DRAW(, '4', 0, 0x1p64 / 12); /* read as signed */
    DRAW(Char, '1', -0.5, 0x1p16 / 12);
    DRAW(UniformHalf, 'h', 0.5, 1.0 / 12);
    DRAW(Uniform, 's', 0.5, 1.0 / 12);
    DRAW(UniformDouble, 'd', 0.5, 1.0 / 12);
    DRAW(Normal, 's', 1, 4, 1, 2);
    DRAW(NormalDouble, 'd', 1, 4, 1, 2);
    DRAW(LogNormal, 's', log_mean, log_variance, 0.5f, 0.25f);
    DRAW(LogNormalDouble, 'd', log_mean, log_variance, 0.5, 0.25);
    for (const double *mean = (const double[]){0.75, 7.5, 900, 50000, 0}; *mean; mean++)
        DRAW(Poisson, '4', *mean, *mean, *mean);
    CHECK(!hiprandDestroyGenerator(generator));
}
