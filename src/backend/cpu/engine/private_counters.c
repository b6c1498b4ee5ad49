#include "backend/cpu/engine/private_counters.h"

void rh_tallies_add_up(const struct rh_cpu_tally *tallies)
{
    for (const struct rh_cpu_tally *tally = tallies; tally < tallies + RH_CPU_TALLIES; tally++) {
        if (tally->address & RH_CPU_TALLY_WIDE)
            __atomic_fetch_add((uint64_t *)(tally->address - RH_CPU_TALLY_WIDE), tally->sum, __ATOMIC_RELAXED);
        else if (tally->address)
            __atomic_fetch_add((uint32_t *)tally->address, (uint32_t)tally->sum, __ATOMIC_RELAXED);
    }
}
