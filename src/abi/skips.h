/* What instrumented code and check/skips.c agree on, to find threads that skip a barrier and then go on working.
 *
 * A *stage* is a barrier outside all loops, or an outermost loop that has barriers. A *sequel* is an access after the
 * last barrier that threads may come to through different stages. A thread's *route* says which stages it has entered,
 * and in which it last passed a barrier. */
#ifndef RH_ABI_SKIPS_H
#define RH_ABI_SKIPS_H

#include <stdint.h>

#define RH_SKIP_STAGES 26
#define RH_SKIP_SEQUELS 8

/* A route has a bit for each stage, then the last one's number plus one, and then a bit that is always set. */
#define RH_ROUTE_START (1u << 31)
#define RH_ROUTE_STAGES(route) ((route) & ((1u << RH_SKIP_STAGES) - 1))
#define RH_ROUTE_LAST(route) (((route) & ~RH_ROUTE_START) >> RH_SKIP_STAGES)

/* The first thread of a block that came to a sequel. The route is zero until one has. */
struct rh_sequel {
    uint32_t route, thread, barrier;
};

struct rh_cpu_block;

/* Called by a lane whose route is not that of the sequel's first thread. `location` is the sequel's, and `barrier` that
 * of the last one that the lane passed. */
void rh_check_sequel(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, struct rh_sequel *sequel,
                     uint32_t route, uint32_t barrier);

#endif
