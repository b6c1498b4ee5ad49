/* Finds the lanes of a CUDA warp that wait for one another at calls which do not match. */
#include <stdlib.h>

#include "check/hangs/state.h"

enum { LANES = 32 };

static void report(const struct rh_hang_block *block, uint32_t thread, uint32_t location, uint32_t other,
                   uint32_t other_location)
{
    rh_check_record(&(struct rh_check_fault){.kind = RH_CHECK_DEADLOCK,
                                             .problem = "for a lane that waits at another call, or with another mask",
                                             .party = rh_hang_party(block, thread, location, "wait"),
                                             .other = rh_hang_party(block, other, other_location, "wait")});
    rh_hang_fail(block->worker->work);
    block->worker->escape();
}

void rh_hang_crossed_calls(const struct rh_cpu_block *block, uint32_t thread, uint32_t other)
{
    const struct rh_hang_block *state = rh_watch_of(block)->state;
    report(state, thread, RH_MARK_LOCATION(state->marks[thread]), other, RH_MARK_LOCATION(state->marks[other]));
}

/* In lockstep a call goes ahead without the absent lanes, since the compiler has seen that none can come to one that
 * matches. So it stands for a wait until they have ended, which they cannot do if they wait for it in turn. */
void rh_hang_gather(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uint32_t kind, uint32_t mask,
                    uint32_t absent)
{
    struct rh_hang_block *state = rh_watch_of(block)->state;
    if (!state->absences && !(state->absences = calloc(block->threads, sizeof *state->absences)))
        return;
    if (!kind)
        state->absences[thread].absent = 0;
    uint32_t lane = thread % LANES, first = thread - lane;
    for (uint32_t other = first; other < RH_MIN(first + LANES, block->threads); other++) {
        struct rh_hang_absence *earlier = &state->absences[other];
        if (!(mask >> (other - first) & earlier->absent >> lane & 1))
            continue;
        if (earlier->kind != kind || earlier->mask != mask)
            report(state, other, earlier->location, thread, location);
        earlier->absent &= ~(1u << lane);
        absent &= ~(1u << (other - first));
    }
    if (block->threads - first < LANES)
        absent &= (1u << (block->threads - first)) - 1;
    if (absent && !state->absences[thread].absent) {
        state->absences[thread] = (struct rh_hang_absence){location, kind, mask, absent};
        state->watch->has_absences = true;
    }
}
