/* The threads that help whoever has work. */
#ifndef RH_SYSTEM_WORKERS_H
#define RH_SYSTEM_WORKERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "system/cores.h"

/* Calls `work` on the caller, as worker 0, and on as many idle threads as come in time, up to `most` in all. `work`
 * returns once nothing is left to start. This returns when every call has. */
void rh_workers_run(unsigned most, void (*work)(void *context, unsigned worker), void *context);

/* Calls body(context, i) for each i below count, on the caller and on the idle workers. */
void rh_workers_each(size_t count, void (*body)(void *context, size_t index), void *context);

/* Numbers to share out. Each worker starts on a range of its own, the same in every launch, so that it finds its data
 * in its own cache; then it helps with the others'. */
#define RH_MAX_RANGES 64

struct rh_ranges {
    unsigned count;
    uint64_t chunk;
    struct {
        _Alignas(64) _Atomic uint64_t next;
        uint64_t end;
    } ranges[RH_MAX_RANGES];
};

void rh_ranges_init(struct rh_ranges *ranges, uint64_t total);

/* One worker's way through them. Starts as {.range = worker}. */
struct rh_claim {
    unsigned range, emptied;
    uint64_t first, end;
};

bool rh_ranges_claim(struct rh_ranges *ranges, struct rh_claim *claim);

#endif
