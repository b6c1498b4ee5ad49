/* What code that is watched for hangs and the checker's run-time side (src/check/hangs) agree on. Like abi/check.h it
 * never outlives a build. docs/internals/cpu.md gives the reasoning.
 *
 * A trip round a loop is *idle* if it changes neither memory nor any value on which the loop's end depends. A thread's
 * *streak* is the number of idle trips that it has just made in a row. */
#ifndef RH_ABI_HANGS_H
#define RH_ABI_HANGS_H

#include "abi/cpu.h"
#include "abi/skips.h"

/* More than the trips for which a loop can keep the other lanes of a CUDA warp from running. */
#define RH_HANG_STREAK 128

/* A thread's *mark* says where it last stopped: a location of the kernel's table, one of these, and RH_MARK_RAN. */
enum rh_stop { RH_STOP_NONE, RH_STOP_LOOP, RH_STOP_BARRIER, RH_STOP_CALL, RH_STOP_END };

#define RH_MARK_RAN 1u /* the run-time side clears it */
#define RH_MARK(location, stop) ((location) << 4 | (stop) << 1 | RH_MARK_RAN)
#define RH_MARK_LOCATION(mark) ((mark) >> 4)
#define RH_MARK_STOP(mark) ((enum rh_stop)((mark) >> 1 & 7))

/* Lies straight after the block's record. */
struct rh_watch {
    uint32_t *marks;       /* one for each thread, in a kernel that polls or runs as fibers */
    uint32_t least_streak; /* at which a loop that may be waiting tells of its trips; none reaches UINT32_MAX */
    uint32_t has_absences; /* a mask has named lanes that were elsewhere */
    struct rh_hang_block *state;
    struct rh_sequel sequels[RH_SKIP_SEQUELS]; /* for barrier divergence; zero when the block starts */
};

static inline const struct rh_watch *rh_watch_of(const struct rh_cpu_block *block)
{
    return (const struct rh_watch *)(block + 1);
}

enum rh_contact {
    RH_CONTACT_READ,
    RH_CONTACT_POLL,  /* an atomic or volatile read */
    RH_CONTACT_TALLY, /* a write that counts trips, and that an idle trip may make */
};

/* Each lane calls these for itself. `location` is one of the kernel's table. */

/* In a loop that may be waiting: before an access on which its end depends, or a tally; and after an idle trip. */
void rh_hang_touch(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uintptr_t address,
                   uint32_t size, uint32_t contact);
void rh_hang_repeat(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uint32_t streak);
/* After an atomic that may have taken a lock. */
void rh_hang_take(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uintptr_t address,
                  uint32_t size);

/* After an idle trip round a loop that lets no other warp run: one that has plain reads and no effects, and one whose
 * end depends on no memory. Either may end the launch instead of returning. */
void rh_hang_reread(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uint32_t streak);
void rh_hang_endless(const struct rh_cpu_block *block, uint32_t location, uint32_t thread);

/* Before a call with a mask, in a CUDA kernel that runs in lockstep, if `absent` or `has_absences` is not zero. Calls
 * match if they have one kind and one mask. A barrier has the kind 0. */
void rh_hang_gather(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uint32_t kind, uint32_t mask,
                    uint32_t absent);

#endif
