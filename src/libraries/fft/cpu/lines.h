/* A line is the data along one axis. Only forward transforms are built: exchanging the real and imaginary parts of both
 * sides gives the inverse. */
#ifndef RH_LIBRARIES_FFT_CPU_LINES_H
#define RH_LIBRARIES_FFT_CPU_LINES_H

#include "libraries/fft/cpu/shape.h"

enum {
    RH_LARGEST_RADIX = 61,
    RH_LONGEST_DIRECT = 4096, /* whose vectors take half a megabyte of stack */
    RH_MOST_STAGES = 12,
    RH_MOST_LOOPS = 10,
};

/* Its strides count real numbers. A part that is NULL reads as zero, and is not written. */
struct rh_lines {
    char *re, *im;
    int64_t step; /* along a line */
    int64_t strides[RH_MOST_LOOPS];
};

/* Takes lines from one array to another, in nested loops. A vector holds neighbours in the first loop. */
struct rh_sweep {
    struct rh_lines in, out;
    int loops;
    int64_t counts[RH_MOST_LOOPS];
};

/* How lines of one length are transformed. Tables have pairs of the engine's reals, unless they say otherwise. */
struct rh_line_plan {
    int64_t length;
    enum { RH_DIRECT, RH_TWO_STEPS, RH_CHIRP } method;

    /* Direct: in a buffer, by decimation in frequency. */
    int stage_count;
    struct rh_stage {
        int radix;
        void *twiddles; /* for each butterfly, radix - 1 of them */
        void *roots;    /* of unity, radix of them */
    } stages[RH_MOST_STAGES];
    uint32_t *places; /* where in the buffer each frequency ends */

    /* Two steps: `first` down the columns of the line taken as a matrix, and then `inner` down those of its transpose.
     */
    struct rh_line_plan *first, *inner;
    void *lane_twiddles; /* for each frequency of `first`, a vector of real parts and one of imaginary parts */
    double _Complex *coarse, *fine; /* a root of unity is a product of one of each */
    int fine_bits;

    /* Bluestein's chirp: a convolution, by transforms of `inner`. */
    void *chirp, *spectrum;
};

enum rh_pointwise {
    RH_SCALE_POINTS, /* by the table if there is one, and pads with zeros */
    RH_SEPARATE,     /* makes the spectrum of real data from that of its pairs, taken as complex numbers */
    RH_JOIN,         /* the other way */
    RH_EXTEND,       /* makes the whole spectrum of real data of odd length from its first half */
};

struct rh_pass {
    struct rh_sweep sweep;
    double scale;
    /* Either a direct plan, and the plan whose first step that is, if any; */
    const struct rh_line_plan *plan, *whole;
    /* or */
    enum rh_pointwise operation;
    const void *table;
    int64_t given, length; /* of the lines that are read and written */
};

/* The code for one type and one size of vector. */
struct rh_fft_engine {
    enum rh_number real;
    int lanes;
    /* For the vector of lines whose first is `index` in the first loop, and `in` and `out` reals into the arrays. */
    void (*transform)(const struct rh_pass *pass, int64_t index, int64_t in, int64_t out);
    /* For a part of one line. */
    void (*pointwise)(const struct rh_pass *pass, int64_t first, int64_t end, int64_t in, int64_t out);
};

/* By the bytes in a vector: floats, and then doubles. The wider ones exist only on x86. */
extern const struct rh_fft_engine rh_fft_engines_16[2], rh_fft_engines_32[2], rh_fft_engines_64[2];

/* tables.c. `lines` are transformed at a time. Both return NULL if memory ran out. */
struct rh_line_plan *rh_line_plan_create(const struct rh_fft_engine *engine, int64_t length, int64_t lines);
void rh_line_plan_destroy(struct rh_line_plan *plan);
/* For RH_SEPARATE and RH_JOIN. */
void *rh_make_real_twiddles(const struct rh_fft_engine *engine, int64_t length);

/* Memory for the steps in between, which stays for the next run. */
struct rh_fft_room {
    const struct rh_fft_engine *engine;
    struct {
        char *bytes;
        size_t size;
    } blocks[RH_MOST_LOOPS];
    int used;
    bool has_failed;
};

/* sweep.c */
void rh_fft_room_finish(struct rh_fft_room *room);
/* Dense lines of complex numbers, for the sweep's loops. The caller gives them back, by lowering `used`. */
struct rh_lines rh_borrow_lines(struct rh_fft_room *room, const struct rh_sweep *sweep, int64_t length);
void rh_run_pass(struct rh_fft_room *room, struct rh_pass pass);
void rh_transform_lines(struct rh_fft_room *room, const struct rh_line_plan *plan, struct rh_sweep sweep, double scale);

static inline struct rh_sweep rh_sweep_between(struct rh_sweep sweep, struct rh_lines in, struct rh_lines out)
{
    sweep.in = in;
    sweep.out = out;
    return sweep;
}

static inline struct rh_sweep rh_sweep_inverse(struct rh_sweep sweep)
{
    for (struct rh_lines *lines = &sweep.in; lines <= &sweep.out; lines++) {
        char *re = lines->re;
        lines->re = lines->im;
        lines->im = re;
    }
    return sweep;
}

#endif
