/* Finds the host's races with commands on managed and pinned memory.
 *
 * A command leaves a *footprint*: the bytes of such memory that it read and wrote. Until the host has waited for the
 * command, a page that the footprint covers in full has a *guard*, which is page protection. No access that a guard
 * stops is right, so a correct program never faults, and its system calls never fail. A page that is covered in part
 * has a *witness* instead: a copy, against which the host's writes show. If that page holds a whole managed allocation,
 * of which hardly any program would give one part to a system call while a kernel has another, it has a *partial* guard
 * too. That judges the host's first access by its address. */
#ifndef RH_CHECK_WATCH_H
#define RH_CHECK_WATCH_H

#include "check/run.h"

/* Some bytes that a command has touched, and which command that was. */
struct rh_check_claim {
    const struct rh_check_region *region;
    uintptr_t start;
    size_t size;
    unsigned hand;
    uint64_t end;                  /* the command's */
    struct rh_check_party updater; /* an atomic of the command's in the region, if it had any */
    unsigned age;                  /* the commands since then that it has cost time */
};

/* Claims are given up at this age, and beyond this number of each sort, so that a launch's cost has a bound. */
enum { RH_CHECK_OLDEST_CLAIM = 32, RH_CHECK_CLAIMS = 16 };

static inline bool rh_check_claim_overlaps(const struct rh_check_claim *claim, uintptr_t start, size_t size)
{
    return claim->start < start + size && start < claim->start + claim->size;
}

static inline bool rh_check_claim_ends_by(const struct rh_check_claim *claim, const struct rh_check_clock *clock)
{
    return claim->end <= __atomic_load_n(&clock->ticks[claim->hand], __ATOMIC_RELAXED);
}

/* footprint.c */

/* For a region that is watched. */
void rh_check_trace(struct rh_check_run *run, const struct rh_check_region *region, bool writes, uintptr_t address,
                    size_t size);
/* Likewise, for a kernel's lanes. `addresses` is NULL if the sweep gives them. */
void rh_check_trace_lanes(const struct rh_check_block *state, const struct rh_check_probe *probe,
                          const struct rh_check_sweep *sweep, const uintptr_t *addresses);
/* Whether the kernel, which has ended, may have told the host or learnt from it that some work is done. */
bool rh_check_may_have_signalled(const struct rh_check_run *run);
/* Wipes the footprint of a command that has ended. If it `claims`, that first becomes guards and witnesses. */
void rh_check_spend_footprint(struct rh_check_run *run, bool claims);

/* guard.c. Any thread may call these, but the last is for rh_check_spend_footprint(). */

/* Before a command touches these bytes of the host's. From its first call on it `has_entered`, and has to leave. */
void rh_check_lift_guards(struct rh_check_run *run, uintptr_t start, size_t size);
void rh_check_leave_watched(struct rh_check_run *run, bool failed);
/* Takes no lock, since a fault elsewhere may have come at any point of any code. */
bool rh_check_may_be_guarded(uintptr_t address);
/* For a fault at such an address. Reports the race, and returns whether the access is worth another try. */
bool rh_check_meet_guard(uintptr_t address, struct rh_check_party host);
void rh_check_add_guard(const struct rh_check_claim *claim, bool is_written, bool is_partial);

/* witness.c. These need guard.c's lock. */

/* `touched` has a bit for each byte of the claim's page. */
void rh_check_add_witness(const struct rh_check_claim *claim, const uint64_t *touched);
void rh_check_drop_witnesses(bool (*matches)(const struct rh_check_claim *claim, const void *context),
                             const void *context);
/* No command is running for these two. The first takes their copies anew, and the second records what has changed,
 * and returns whether anything has. */
void rh_check_brief_witnesses(void);
bool rh_check_hear_witnesses(void);
/* Records the race of the host's access to a claimed byte, and returns whether there is one. */
bool rh_check_record_host_race(const struct rh_check_claim *claim, uintptr_t address, struct rh_check_party host,
                               bool is_past);

#endif
