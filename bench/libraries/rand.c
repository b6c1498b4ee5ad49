/* hipRAND against cuRAND, whose functions have the same parameters. On the CPU it has no peer. */
#include <hiprand/hiprand.h>
#include <math.h>

#include "contest.h"

#define GOAL 0.8

static const struct kind {
    const char *name;
    hiprandRngType_t ours;
    int theirs;
} kinds[] = {
    {"XORWOW", HIPRAND_RNG_PSEUDO_XORWOW, 101},     {"Philox", HIPRAND_RNG_PSEUDO_PHILOX4_32_10, 161},
    {"MRG32k3a", HIPRAND_RNG_PSEUDO_MRG32K3A, 121}, {"MTGP32", HIPRAND_RNG_PSEUDO_MTGP32, 141},
    {"MT19937", HIPRAND_RNG_PSEUDO_MT19937, 142},   {"Sobol32", HIPRAND_RNG_QUASI_SOBOL32, 201},
};

static const struct distribution {
    const char *name;
    enum number type;
    bool is_normal;
} distributions[] = {
    {"uniform floats", FLOATS, false}, {"normal floats", FLOATS, true}, {"normal doubles", DOUBLES, true}};

enum { KINDS = sizeof kinds / sizeof *kinds, DISTRIBUTIONS = sizeof distributions / sizeof *distributions };

struct problem {
    hiprandGenerator_t generators[SIDES];
    bool is_normal;
    struct array out;
};

#define FOR_SIDE(side, name) ((side) == OURS ? hiprand##name : PEER(CURAND, "curand" #name, hiprand##name))

static int generate(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (!p->is_normal)
        return FOR_SIDE(side, GenerateUniform)(p->generators[side], p->out.data, p->out.count);
    if (p->out.type == FLOATS)
        return FOR_SIDE(side, GenerateNormal)(p->generators[side], p->out.data, p->out.count, 0, 1);
    return FOR_SIDE(side, GenerateNormalDouble)(p->generators[side], p->out.data, p->out.count, 0, 1);
}

/* The sequences differ, so this compares their first two moments. */
static double distance_of_moments(const double *ours, const double *theirs, size_t count)
{
    double first = 0, second = 0;
    for (size_t i = 0; i < count; i++) {
        first += ours[i] - theirs[i];
        second += ours[i] * ours[i] - theirs[i] * theirs[i];
    }
    return (fabs(first) + fabs(second)) / (double)count;
}

static double compare(const struct kind *kind, const struct distribution *distribution)
{
    bool is_alone = !on_gpu || !has_peer(CURAND);
    int bits = on_gpu ? 25 : 22;
    struct problem p = {.is_normal = distribution->is_normal, .out = {NULL, (size_t)1 << bits, distribution->type}};
    p.out.data = allocate(size_of(p.out));
    for (enum side side = OURS; side < (is_alone ? THEIRS : SIDES); side++)
        require(FOR_SIDE(side, CreateGenerator)(&p.generators[side],
                                                side == OURS ? kind->ours : (hiprandRngType_t)kind->theirs),
                "making a generator");
    double speed = hold_contest((struct contest){.peer = on_gpu ? "cuRAND" : "",
                                                 .is_alone = is_alone,
                                                 .problem = &p,
                                                 .run = generate,
                                                 .result = p.out,
                                                 .distance = distance_of_moments,
                                                 .tolerance = 20 / sqrt((double)p.out.count),
                                                 .least_speed = GOAL},
                                "%s, 2^%d %s", kind->name, bits, distribution->name);
    for (enum side side = OURS; side < (is_alone ? THEIRS : SIDES); side++)
        require(FOR_SIDE(side, DestroyGenerator)(p.generators[side]), "destroying a generator");
    free_arrays();
    return speed;
}

void bench_rand(void)
{
    double speeds[KINDS * DISTRIBUTIONS];
    for (int i = 0; i < KINDS * DISTRIBUTIONS; i++)
        speeds[i] = compare(&kinds[i / DISTRIBUTIONS], &distributions[i % DISTRIBUTIONS]);
    print_mean("Random numbers, geometric mean", speeds, KINDS * DISTRIBUTIONS, GOAL);
}
