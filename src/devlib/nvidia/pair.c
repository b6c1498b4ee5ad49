/* Votes, shuffles and waits in a warp of 64 lanes, for compiler/ptx/warps/pair_calls.c. Every lane of `mask` makes the
 * same call with the same mask, unless `may_leave` and it has left. Other lanes of the warp may be in another call.
 *
 * One lane speaks for each half. It posts the mask, waits for the other's post, clears that, and waits for its own to
 * be cleared. This is linked after the primitives are lowered, and so uses none. */
#include "devlib/nvidia/pair.h"

#include "devlib/devlib.h"

enum { HALF = RH_PAIR_LANES / 2 };

typedef volatile __attribute__((address_space(3))) struct rh_pair *pair_pointer;

uint32_t near_vote(uint32_t mask, bool predicate) __asm("llvm.nvvm.vote.ballot.sync");
uint32_t near_index(uint32_t mask, uint32_t value, uint32_t lane, uint32_t bounds) __asm("llvm.nvvm.shfl.sync.idx.i32");
void near_sync(uint32_t mask) __asm("llvm.nvvm.bar.warp.sync");
void fence(void) __asm("llvm.nvvm.membar.cta");
void barrier(uint32_t number) __asm("llvm.nvvm.barrier.cta.sync.aligned.all");

struct meeting {
    pair_pointer pair;
    uint64_t mask;
    uint32_t side;                   /* the first lane of this half: 0 or HALF */
    uint32_t own, others;            /* the halves of the mask */
    uint32_t own_first, other_first; /* their first lanes */
    uint32_t speaker;
    bool may_leave;
};

RH_INLINE struct meeting begin(pair_pointer pair, uint32_t lane, bool may_leave, uint64_t mask)
{
    uint32_t side = lane & HALF, low = (uint32_t)mask, high = mask >> HALF;
    uint32_t own = side ? high : low, others = side ? low : high;
    return (struct meeting){
        .pair = pair,
        .mask = mask,
        .side = side,
        .own = own,
        .others = others,
        .own_first = side + __builtin_ctz(own),
        .other_first = (side ^ HALF) + __builtin_ctzg(others, 0),
        .speaker = side + __builtin_ctz(may_leave ? near_vote(own, true) : own),
        .may_leave = may_leave,
    };
}

/* Returns false if all the others have left. They may do so just after they post, so that is read first. */
RH_INLINE bool greet(struct meeting at)
{
    fence();
    at.pair->posts[at.own_first] = at.mask;
    bool are_gone, have_come;
    do {
        are_gone = at.may_leave && !(at.others & ~at.pair->gone[!at.side]);
        have_come = at.pair->posts[at.other_first] == at.mask;
    } while (!(are_gone | have_come));
    fence();
    return have_come;
}

RH_INLINE void part(struct meeting at, bool have_met)
{
    fence();
    at.pair->posts[have_met ? at.other_first : at.own_first] = 0;
    while (at.pair->posts[at.own_first])
        continue;
}

/* Gives the other half a word, and returns its word, or 0 if it has no lanes here. */
RH_INLINE uint32_t swap(struct meeting at, uint32_t lane, uint32_t word)
{
    if (!at.others)
        return 0;
    if (lane == at.speaker) {
        at.pair->values[at.own_first] = word;
        bool have_met = greet(at);
        word = have_met ? at.pair->values[at.other_first] : 0;
        part(at, have_met);
    }
    return near_index(at.own, word, at.speaker, HALF - 1);
}

void __rh_paired_start(pair_pointer pair, uint32_t lane)
{
    pair->posts[lane] = 0;
    pair->gone[lane / HALF] = 0;
    barrier(0);
}

uint64_t __rh_paired_ballot(pair_pointer pair, uint32_t lane, bool may_leave, uint64_t mask, bool predicate)
{
    struct meeting at = begin(pair, lane, may_leave, mask);
    uint32_t own = near_vote(at.own, predicate), others = swap(at, lane, own);
    return at.side ? (uint64_t)own << HALF | others : (uint64_t)others << HALF | own;
}

void __rh_paired_sync(pair_pointer pair, uint32_t lane, bool may_leave, uint64_t mask)
{
    struct meeting at = begin(pair, lane, may_leave, mask);
    near_sync(at.own);
    swap(at, lane, 0);
    near_sync(at.own);
}

/* No lane of the mask has left. One outside it reads as zero, as on AMD's GPUs. */
uint32_t __rh_paired_shuffle(pair_pointer pair, uint32_t lane, bool may_leave, uint64_t mask, uint32_t value,
                             uint32_t source)
{
    (void)may_leave;
    struct meeting at = begin(pair, lane, false, mask);
    source %= RH_PAIR_LANES;
    if (!at.others) {
        value = near_index(at.own, value, source, HALF - 1);
    } else {
        pair->values[lane] = value;
        near_sync(at.own);
        if (lane == at.speaker)
            greet(at);
        near_sync(at.own);
        value = pair->values[source];
        near_sync(at.own);
        if (lane == at.speaker)
            part(at, true);
        near_sync(at.own);
    }
    return mask >> source & 1 ? value : 0;
}

/* The lanes that leave together may be of any set, so each says so itself. */
void __rh_paired_leave(pair_pointer pair, uint32_t lane, bool may_leave)
{
    (void)may_leave;
    fence();
    __atomic_fetch_or(&pair->gone[lane / HALF], 1u << lane % HALF, __ATOMIC_RELAXED);
}
