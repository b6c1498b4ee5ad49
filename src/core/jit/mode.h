/* What ROSEHIP_SPECIALIZE and the other switches ask of compilation. */
#ifndef RH_CORE_JIT_MODE_H
#define RH_CORE_JIT_MODE_H

#include "abi/request.h"

enum rh_jit_mode {
    RH_JIT_TIERED,     /* a launch waits only if no code would do for it */
    RH_JIT_WAIT_PLAIN, /* and for its variant without constants, since the user is watching that */
    RH_JIT_WAIT,       /* and for constants too */
    RH_JIT_GENERAL,    /* every launch takes the general kernel */
    RH_JIT_NONE,       /* there is no compiler */
    RH_JIT_FIRST_TIER, /* every launch takes rh_first_tier() */
};

enum rh_jit_mode rh_jit_mode(const struct rh_target *target);

/* The variant that suits every launch and is soonest made. */
struct rh_facts rh_first_tier(const struct rh_target *target);

#endif
