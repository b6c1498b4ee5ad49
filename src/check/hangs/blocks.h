/* The search for deadlocks, as the CPU's engine sees it. */
#ifndef RH_CHECK_HANGS_BLOCKS_H
#define RH_CHECK_HANGS_BLOCKS_H

#include "abi/hangs.h"
#include "check/check.h"

struct rh_hang_work;

/* Nothing else of the search may be called unless this holds. */
static inline bool rh_hangs_are_sought(void)
{
    return rh_check_kinds & RH_CHECKS(DEADLOCK);
}

/* blocks.c. A launch owns all that these return, and each is NULL or false if memory ran out. */

/* A thread starts on a launch. `escape` leaves a kernel for good. */
struct rh_hang_worker *rh_hang_join(struct rh_hang_work *work, void (*escape)(void));
void rh_hang_leave(struct rh_hang_worker *worker);
/* Before a block starts, and after it has ended. `block` is followed by `watch`, which starts as zero. */
bool rh_hang_begin_block(struct rh_hang_worker *worker, const struct rh_cpu_block *block, struct rh_watch *watch,
                         const void *shared, bool has_marks);
void rh_hang_end_block(const struct rh_watch *watch);
/* Each of the worker's blocks has had a turn and still waits, and it can start no other. */
void rh_hang_stall(struct rh_hang_worker *worker);
/* How many blocks may be under way at once; more, once it is clear that no deadlock can be proved. */
uint64_t rh_hang_capacity(const struct rh_hang_work *work);

/* masks.c. Reports that two threads of a block that runs as fibers wait for each other, and fails the device. */
void rh_hang_crossed_calls(const struct rh_cpu_block *block, uint32_t thread, uint32_t other);

#endif
