/* The benchmarks. Each has a text in kernels/, and here its sizes and the same work as a plain OpenMP loop, which is
 * both a peer and the source of the expected result. */
#ifndef RH_BENCH_SUITE_SUITE_H
#define RH_BENCH_SUITE_SUITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 8, MAX_SCALE = 32 };

enum argument_kind { END, SCALAR, FLOATS, DOUBLES, HALVES, WORDS, BYTES };

union value {
    int integer;
    float real;
    void *array;
};

/* Arrays start random, outputs too: any bits for integers, and from 0 to 1 for the rest. */
struct argument {
    enum argument_kind kind;
    union value value;
    size_t count;
    bool written;
};

struct problem {
    unsigned grid[3], block[3];
    struct argument arguments[MAX_ARGUMENTS + 1];
    double bytes; /* that must cross the memory bus, where that bounds the kernel */
    double flops; /* where arithmetic does */
};

enum benchmark_kind {
    KERNEL,
    BANDWIDTH_PROBE,
    FMA_PROBE,
    QUEUED_LAUNCHES,
    SYNCHRONOUS_LAUNCHES,
    ROUND_TRIPS, /* of the first array, in place of launches */
    GRAPH_REPLAYS,
    WHOLE_PROGRAM,
};

struct benchmark {
    const char *name;
    /* The work is proportional to `scale`. */
    struct problem (*describe)(int scale);
    void (*loop)(const struct problem *problem);
    /* Optional: turns random inputs into valid ones. */
    void (*arrange)(const struct problem *problem);
    /* An element may be off by `tolerance` times the larger of its size and `floor`. A share `outliers` may be off by
     * more, where one rounding can change a decision. */
    double tolerance, floor, outliers;
    enum benchmark_kind kind;
    const char *kernel; /* if that is not `name` */
};

/* The first HEADLINE_KERNELS of the kind KERNEL have a geometric mean of their own. Ends with NULL. */
extern const struct benchmark *const suite[];
enum { HEADLINE_KERNELS = 4 };

static inline const char *kernel_name(const struct benchmark *benchmark)
{
    return benchmark->kernel ? benchmark->kernel : benchmark->name;
}

static inline struct argument integer(int value)
{
    return (struct argument){.kind = SCALAR, .value.integer = value};
}

static inline struct argument real(float value)
{
    return (struct argument){.kind = SCALAR, .value.real = value};
}

static inline struct argument input(enum argument_kind kind, size_t count)
{
    return (struct argument){.kind = kind, .count = count};
}

static inline struct argument output(enum argument_kind kind, size_t count)
{
    return (struct argument){.kind = kind, .count = count, .written = true};
}

/* Argument k of the problem `p`. */
#define INTEGER(k) (p->arguments[k].value.integer)
#define REAL(k) (p->arguments[k].value.real)
#define ARRAY(k) (p->arguments[k].value.array)

/* Not every C compiler has _Float16. Scaling by 2^112 lines the two formats' exponents up; neither handles infinity. */
static inline float half_to_float(uint16_t half)
{
    union {
        uint32_t bits;
        float value;
    } wide = {(half & 0x8000u) << 16 | (half & 0x7fffu) << 13};
    return wide.value * 0x1p112f;
}

static inline uint16_t float_to_half(float value)
{
    union {
        float value;
        uint32_t bits;
    } wide = {value * 0x1p-112f};
    return (wide.bits >> 16 & 0x8000) | ((wide.bits + 0xfff + (wide.bits >> 13 & 1)) >> 13 & 0x7fff);
}

#endif
