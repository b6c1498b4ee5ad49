/* A problem's arrays before and after one launch, in a file that the driver fills and every worker reads. */
#ifndef RH_BENCH_DATA_H
#define RH_BENCH_DATA_H

#include "suite/suite.h"

struct data {
    struct problem before, after; /* the two share the arrays that are not written */
    void *mapping;
    size_t size;
};

size_t array_size(const struct argument *argument);

/* Makes the inputs, and the expected result by the benchmark's loop. */
bool data_create(const struct benchmark *benchmark, int scale, int file);

bool data_open(struct data *data, const struct benchmark *benchmark, int scale, int file);
void data_close(struct data *data);

/* Whether `got` is close enough to the expected array. If not, calls peer_fail(). */
bool data_matches(const struct benchmark *benchmark, const struct argument *expected, const void *got);

#endif
