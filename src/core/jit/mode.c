#include "core/jit/mode.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/jit/shipped.h"
#include "toolchain/passes.h"

static enum rh_jit_mode mode;

static void read_switches(void)
{
    mode = rh_any_switch_is_used() ? RH_JIT_WAIT_PLAIN : RH_JIT_TIERED;
    const char *value = getenv("ROSEHIP_SPECIALIZE");
    if (value)
        mode = !strcmp(value, "0")       ? RH_JIT_GENERAL
               : !strcmp(value, "wait")  ? RH_JIT_WAIT
               : !strcmp(value, "1")     ? RH_JIT_TIERED
               : !strcmp(value, "quick") ? RH_JIT_FIRST_TIER
                                         : mode;
    if (mode != RH_JIT_GENERAL && !rh_jit_is_available())
        mode = RH_JIT_NONE;
}

enum rh_jit_mode rh_jit_mode(const struct rh_target *target)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_switches);
    bool is_watched = target->checks || target->debugging || target->lane_mode;
    return mode == RH_JIT_TIERED && is_watched ? RH_JIT_WAIT_PLAIN : mode;
}

struct rh_facts rh_first_tier(const struct rh_target *target)
{
    return (struct rh_facts){.quick = target->kind == RH_TARGET_CPU};
}
