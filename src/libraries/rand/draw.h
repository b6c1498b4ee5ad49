/* The arguments of the kernels that make random numbers. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_RAND_DRAW_H
#define RH_LIBRARIES_RAND_DRAW_H

#include <math.h>
#include <rocrand/rocrand.h>

#include "libraries/common/view.h"

/* X(NAME, the bytes of a number, how many come of one go, how many of Philox's words that takes) */
#define RH_DISTRIBUTIONS(X, extra)                                                                                     \
    X(BYTES, 1, 4, 1, extra)                                                                                           \
    X(SHORTS, 2, 2, 1, extra)                                                                                          \
    X(WORDS, 4, 1, 1, extra)                                                                                           \
    X(LONGS, 8, 1, 2, extra)                                                                                           \
    X(UNIFORM_HALVES, 2, 2, 1, extra)                                                                                  \
    X(UNIFORM_FLOATS, 4, 1, 1, extra)                                                                                  \
    X(UNIFORM_DOUBLES, 8, 1, 2, extra)                                                                                 \
    X(NORMAL_HALVES, 2, 2, 1, extra)                                                                                   \
    X(NORMAL_FLOATS, 4, 2, 2, extra)                                                                                   \
    X(NORMAL_DOUBLES, 8, 2, 4, extra)                                                                                  \
    X(POISSON, 4, 1, 1, extra)

enum rh_distribution {
#define X(name, ...) RH_##name,
    RH_DISTRIBUTIONS(X, )
#undef X
};

enum {
    RH_LARGEST_TABULATED_MEAN = 4000,  /* beyond it, Poisson's distribution is taken to be normal */
    RH_TWISTERS = 1 << 14,             /* that run side by side */
    RH_TWISTER_ROW = RH_TWISTERS + 32, /* so that the rows fall into different sets of a cache */
    RH_TEAM = 16,                      /* threads that share a twister's work */
    RH_MT_WORDS = 624,
    RH_MTGP_WORDS = 351,
};

/* Generators with a state run side by side, and take turns at the output. Word k of each lies in row k of `states`. */
struct rh_draw {
    void *out;
    int64_t count;
    uint32_t *states;
    int64_t engines, first_engine;
    uint64_t seed, position;
    double mean, deviation;
    bool takes_exp;
    bool is_cudas; /* XORWOW is seeded as in cuRAND, and has its uniform numbers */
    struct rocrand_discrete_distribution_st *table;
    const void *directions, *scrambles; /* the second may be NULL */
    int64_t dimensions, threads;        /* the second is a power of two, for each dimension */
};

/* A table lies in one block of memory, with its arrays and with room to sort its outcomes. */
RH_SHARED size_t rh_table_bytes(size_t size)
{
    return sizeof(struct rocrand_discrete_distribution_st) + size * 2 * (sizeof(double) + sizeof(unsigned));
}

RH_SHARED void rh_place_table(struct rocrand_discrete_distribution_st *table, void *block, size_t room)
{
    table->probability = (double *)((struct rocrand_discrete_distribution_st *)block + 1);
    table->cdf = table->probability + room;
    table->alias = (unsigned *)(table->cdf + room);
}

/* Takes weights in `probability`. This is Vose's method, whose two stacks grow towards each other. */
RH_SHARED void rh_finish_table(struct rocrand_discrete_distribution_st *table)
{
    unsigned size = table->size, *stacks = table->alias + size, small = 0, large = size;
    double *p = table->probability, total = 0, sum = 0, average = 1.0 / size;
    for (unsigned i = 0; i < size; i++)
        total += p[i];
    for (unsigned i = 0; i < size; i++) {
        table->cdf[i] = sum += p[i] /= total;
        table->alias[i] = i;
        stacks[p[i] < average ? small++ : --large] = i;
    }
    while (small && large < size) {
        unsigned less = stacks[--small], more = stacks[large++];
        table->alias[less] = more;
        p[more] = p[more] + p[less] - average;
        p[less] *= size;
        stacks[p[more] < average ? small++ : --large] = more;
    }
    for (unsigned i = 0; i < size; i++)
        p[i] = table->alias[i] == i ? 1 : p[i];
}

/* More than the outcomes that rh_tabulate_poisson() keeps. */
RH_SHARED size_t rh_poisson_room(double mean)
{
    return (size_t)(16 * sqrt(mean)) + 64;
}

RH_SHARED double rh_poisson_chance(double mean, double count)
{
    return exp(count * log(mean) - lgamma(count + 1) - mean);
}

/* Leaves out the outcomes whose chance is below 10^-12. */
RH_SHARED void rh_tabulate_poisson(struct rocrand_discrete_distribution_st *table, double mean)
{
    rh_place_table(table, table, rh_poisson_room(mean));
    table->offset = (unsigned)mean;
    while (table->offset && rh_poisson_chance(mean, table->offset - 1) >= 1e-12)
        table->offset--;
    for (table->size = 0; table->size < rh_poisson_room(mean); table->size++)
        if ((table->probability[table->size] = rh_poisson_chance(mean, (double)table->offset + table->size)) < 1e-12)
            break;
    rh_finish_table(table);
}

#endif
