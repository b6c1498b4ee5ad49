/* Watches the launches of one kernel: what is true of the latest, and what has stayed true. */
#ifndef RH_CORE_MODULE_OBSERVER_H
#define RH_CORE_MODULE_OBSERVER_H

#include "abi/request.h"
#include "core/base/command.h"
#include "format/code_object.h"

/* Starts with its first three fields set, and the rest zero. */
struct rh_observer {
    bool on_cpu;                  /* a GPU makes nothing of the CPU's facts, and would compile the same code twice */
    size_t cpu_cache;             /* bytes; zero on a GPU, or if unknown */
    uint32_t gpu_processors;      /* zero on the CPU */
    uint32_t huge, fitted;        /* pointer arguments whose memory will not stay there; and those that ever were not */
    struct rh_facts latest;       /* `constant` has every integer argument, and `values` the pointers too */
    uint32_t misaligned, aliased; /* pointer arguments that have ever been so */
    bool large_grid, large_array, many_blocks; /* what some launch had */
    uint32_t short_axes;                       /* likewise, of those with long rows */
    uint64_t memory_epoch;                     /* of `latest.distinct` */
    uint64_t launches, threads;                /* so far */
    uint64_t latest_threads;
    struct rh_object_argument members[RH_FACT_ARGUMENTS]; /* see rh_code_info */
    uint32_t member_count, member_pointers;               /* the second is a mask */
    struct rh_history {
        uint64_t launches, threads; /* before the argument took its present value */
        uint32_t setbacks;          /* how often it changed after being made constant */
    } histories[RH_FACT_ARGUMENTS];
    uint32_t trusted; /* integer arguments whose present value has been made constant; the user sets these */
};

void rh_observer_see(struct rh_observer *observer, const struct rh_launch *launch);
/* Watches the code's members too, from the latest launch on, which is the one given. Says whether they are news. */
bool rh_observer_learn(struct rh_observer *observer, const struct rh_code_info *code, const struct rh_launch *launch);
bool rh_observer_confirms(const struct rh_observer *observer, const struct rh_facts *facts);
/* The facts about the shape and the pointers that are worth compiling for: those that no launch has broken. */
struct rh_facts rh_observer_lasting(const struct rh_observer *observer);
/* Which of the `candidates` have kept their value for long enough to pay for a compilation. */
uint32_t rh_observer_steady(const struct rh_observer *observer, uint32_t candidates);
/* Whether the facts say nothing of the members that are pointers, and by now it would pay if they did. */
bool rh_observer_knows_more(const struct rh_observer *observer, const struct rh_facts *facts);
/* Makes the arguments in `mask`, and no others, constants of their latest values, and adds what lasts of the members.
 */
void rh_observer_fix(const struct rh_observer *observer, uint32_t mask, struct rh_facts *facts);

#endif
