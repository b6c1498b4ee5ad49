/* Watches the launches of one kernel: what is true of the latest, and what has stayed true. */
#ifndef RH_CORE_OBSERVER_H
#define RH_CORE_OBSERVER_H

#include "compiler/compiler.h"
#include "core/command.h"
#include "toolchain/code_object.h"

/* Starts with its first two fields set, and the rest zero. */
struct rh_observer {
    bool on_cpu;                  /* a GPU makes nothing of the CPU's facts, and would compile the same code twice */
    size_t cpu_cache;             /* bytes; zero on a GPU, or if unknown */
    uint32_t huge, fitted;        /* pointer arguments whose memory will not stay there; and those that ever were not */
    struct rh_facts latest;       /* `constant` has every integer argument, and `values` the pointers too */
    uint32_t misaligned, aliased; /* pointer arguments that have ever been so */
    bool large_grid, short_columns, large_array; /* what some launch had */
    uint64_t memory_epoch;                       /* of `latest.distinct` */
    uint64_t launches, threads;                  /* so far */
    struct rh_history {
        uint64_t launches, threads; /* before the argument took its present value */
        uint32_t setbacks;          /* how often it changed after being made constant */
    } histories[RH_FACT_ARGUMENTS];
    uint32_t trusted; /* integer arguments whose present value has been made constant; the user sets these */
};

void rh_observer_see(struct rh_observer *observer, const struct rh_object_kernel *kernel,
                     const struct rh_launch *launch);
bool rh_observer_confirms(const struct rh_observer *observer, const struct rh_facts *facts);
/* The facts about the shape and the pointers that are worth compiling for: those that no launch has broken. */
struct rh_facts rh_observer_lasting(const struct rh_observer *observer);
/* Which of the `candidates` have kept their value for long enough to pay for a compilation. */
uint32_t rh_observer_steady(const struct rh_observer *observer, uint32_t candidates);
/* Makes the arguments in `mask`, and no others, constants of their latest values. */
void rh_observer_fix(const struct rh_observer *observer, uint32_t mask, struct rh_facts *facts);

#endif
