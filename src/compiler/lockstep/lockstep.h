/* What keeps the promise about lockstep, on any device: where a warp's lanes meet, and where they could tell.
 *
 * LLVM's passes see one thread. They would copy the block in which lanes meet into the branches before it, or move the
 * end of a loop's body out of the loop. */
#ifndef RH_COMPILER_LOCKSTEP_LOCKSTEP_H
#define RH_COMPILER_LOCKSTEP_LOCKSTEP_H

#include "compiler/analysis/effects.h"
#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

/* The attribute of a function whose blocks are still in the order of its source. */
#define RH_AS_WRITTEN "rh-as-written"

/* exits.c. Needs such functions. What a loop's body does just before `break` or `return` becomes part of the trip. */
void rh_keep_exits_in_loops(struct rh_unit *unit);
/* Makes the blocks that `inside` marks, by their index, part of a loop that dominates them. Spoils the cfg. Returns
 * false, having done nothing, if no lane could go on from them. */
bool rh_pull_into_loop(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop, const bool *inside);

/* locks.c. Needs inlining done. So does what follows a loop that takes a lock, up to the lock's release. */
void rh_release_locks_in_loops(struct rh_unit *unit);

/* exchanges.c. An exchange is a pair of accesses, one a write, that two lanes of a warp may make to one place with no
 * barrier between. Any pair that is not proved to be otherwise counts as one. */
enum rh_exchange_role {
    RH_EXCHANGE_EARLIER = 1 << 0,
    RH_EXCHANGE_LATER = 1 << 1,
    RH_EXCHANGE_BOTH_ENDS = 1 << 2, /* a copy or a call, by itself */
    RH_EXCHANGE_IN_LOOP = 1 << 3,   /* with an access in the same nest of loops */
    RH_EXCHANGE_SHARES = 1 << 4,    /* a write to shared memory, with a later read; not both volatile */
};

struct rh_exchanges {
    struct rh_map roles; /* of instructions */
    struct rh_lockstep summary;
};

/* Needs reducible control flow, and the primitives. */
struct rh_exchanges rh_find_exchanges(struct rh_unit *unit);

/* Does that with the facts applied, and keeps the answer: in unit->lockstep, and for the next function. */
struct rh_exchanges rh_note_exchanges(struct rh_unit *unit);
/* Whether an access in a loop forbids one lane to run trips ahead of another. */
bool rh_needs_trips_in_step(const struct rh_unit *unit, LLVMValueRef access);

/* Whether an instruction touches memory that another lane can, leaving out the body of a function that it calls. */
bool rh_touches_common_memory(struct rh_unit *unit, LLVMValueRef instruction);

/* Puts WARP_SYNC, for the lanes that are together there, before an instruction. */
void rh_synchronise_before(struct rh_unit *unit, LLVMValueRef instruction);

/* meetings.c. Puts a call that LLVM cannot copy wherever lanes meet ahead of an access or an interaction. */
void rh_mark_meetings(struct rh_unit *unit);
/* Keeps only those ahead of an exchange or an interaction. */
void rh_trim_meetings(struct rh_unit *unit, const struct rh_exchanges *exchanges);
/* Once no pass will thread a jump again before the lanes that are together are computed. */
void rh_unmark_meetings(struct rh_unit *unit);

#endif
