#include "backend/cpu/engine/private_counters.h"

void rh_counters_add_up(const struct rh_cpu_counter *counters)
{
    for (const struct rh_cpu_counter *counter = counters; counter < counters + RH_CPU_COUNTERS; counter++) {
        if (counter->address & RH_CPU_COUNTER_WIDE)
            __atomic_fetch_add((uint64_t *)(counter->address - RH_CPU_COUNTER_WIDE), counter->sum, __ATOMIC_RELAXED);
        else if (counter->address)
            __atomic_fetch_add((uint32_t *)counter->address, (uint32_t)counter->sum, __ATOMIC_RELAXED);
    }
}
