/* The table for one device. */
#ifndef RH_BENCH_REPORT_H
#define RH_BENCH_REPORT_H

#include <stdio.h>

#include "peers/peer.h"

enum { MAX_PEERS = 5 };

struct figure {
    double seconds; /* 0 where there is no figure */
    double first;   /* what the first launch took beyond that */
    long resident;  /* kB */
    bool failed;
};

struct mean {
    double logarithms, least, most;
    int count;
    const char *worst, *best;
};

struct report {
    const char *device;
    const struct peer *peers[MAX_PEERS]; /* Rosehip first */
    int peer_count;
    FILE *csv; /* or NULL */
    double bandwidth, peak;
    enum benchmark_kind section;
    /* Rosehip's speed over each peer's; in place of its own, over the faster rival's. */
    struct mean headline[MAX_PEERS], all[MAX_PEERS], first_launch;
};

void report_row(struct report *report, const struct benchmark *benchmark, int scale, const struct figure *figures);
void report_means(const struct report *report);

#endif
