/* Finds a kernel's use of another device's memory, where the program has not enabled peer access. */
#include "check/run.h"
#include "core/device/device.h"

void rh_check_peer(const struct rh_check_block *state, const struct rh_check_site *site, uint32_t thread,
                   const struct rh_check_region *region, uintptr_t address)
{
    const struct rh_device *device = state->run->work->launch.device;
    if (region->device != device && !(device->settings.peers & rh_device_bit(region->device)))
        rh_check_record_at(state, site, thread,
                           (struct rh_check_fault){.kind = RH_CHECK_OUT_OF_BOUNDS,
                                                   .problem = "of another device's memory, without peer access",
                                                   .size = site->size,
                                                   .memory = rh_check_describe(region, address, address)});
}
