/* Finds a thread that skips a barrier and then does the same work as those that waited there. One that only ends, or
 * that ends by code of its own, cannot be told from a thread that returned. */
#include "abi/skips.h"

#include "check/run.h"

/* If each passed a barrier that the other did not, they were at different barriers, which sync.c reports. */
static bool skipped(uint32_t route, uint32_t other)
{
    return RH_ROUTE_LAST(other) && !(RH_ROUTE_STAGES(route) >> (RH_ROUTE_LAST(other) - 1) & 1) &&
           !(RH_ROUTE_STAGES(route) & ~RH_ROUTE_STAGES(other));
}

void rh_check_sequel(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, struct rh_sequel *sequel,
                     uint32_t route, uint32_t barrier)
{
    const struct rh_sequel own = {route, thread, barrier};
    if (!sequel->route)
        *sequel = own;
    const struct rh_sequel *waiter = skipped(route, sequel->route) ? sequel : &own,
                           *skipper = waiter == &own ? sequel : &own;
    if (!skipped(skipper->route, waiter->route))
        return;
    const struct rh_check_command *command = &block->checker->run->command;
    uint64_t number = block->checker->number;
    rh_check_record(
        &(struct rh_check_fault){.kind = RH_CHECK_BARRIER_DIVERGENCE,
                                 .problem = "at a barrier that other threads skip, and then go on to the same access",
                                 .party = rh_check_party_of(command, number, waiter->thread, waiter->barrier, "wait"),
                                 .other = rh_check_party_of(command, number, skipper->thread, location, "access")});
}
