/* A checked kernel's malloc and free. Blocks come from the arena, like any other allocation, and are counted against
 * the size of the device's heap. */
#include "check/run.h"
#include "devlib/services.h"

enum { OVERHEAD = 16 }; /* of a block in the real heap */

static _Atomic uint64_t used;

/* A kernel that is not checked has no block. */
static struct rh_check_party party_of(const struct rh_cpu_block *block, uint32_t site, uint32_t thread,
                                      const char *action)
{
    return block ? rh_check_party_at(block->checker, block->checker->probes[site].site, thread)
                 : (struct rh_check_party){.action = action, .agent = "a kernel that is not checked"};
}

uint64_t rh_check_malloc(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, const void *services,
                         uint64_t size)
{
    uint64_t heap_size = ((const struct rh_services *)services)->heap_size, cost = size + OVERHEAD;
    if (!size || size >= heap_size)
        return 0;
    bool fits = atomic_fetch_add(&used, cost) + size + RH_HEAP_HEADER_SIZE <= heap_size;
    struct rh_check_region *region = fits ? rh_check_arena_take(size, true, true) : NULL;
    if (!region) {
        used -= cost;
        return 0;
    }
    region->sort = "the device's heap";
    region->maker = party_of(block, site, thread, "allocation");
    region->made = region->maker.place;
    region->is_heap = region->is_owed = true;
    rh_check_region_begin(region, size, false);
    return region->start;
}

void rh_check_free(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, const void *services,
                   uint64_t address)
{
    (void)services;
    if (!address)
        return;
    struct rh_check_fault fault = {.address = address, .party = party_of(block, site, thread, "free")};
    struct rh_check_region *region = rh_check_region_find(address);
    bool is_block = region && region->is_heap && region->start == address;
    if (is_block && atomic_exchange(&region->is_live, false)) {
        used -= region->is_owed ? region->size + OVERHEAD : 0;
        region->freed = fault.party.place;
        rh_check_arena_give_back(region);
        return;
    }
    fault.kind = is_block ? RH_CHECK_USE_AFTER_FREE : RH_CHECK_OUT_OF_BOUNDS;
    fault.problem = is_block ? "of memory that is already freed" : "of an address that malloc did not give";
    if (region)
        fault.memory = rh_check_describe(region, address, address);
    rh_check_record(&fault);
}

static void forgive(struct rh_check_region *region)
{
    if (region->is_heap) {
        used -= region->size + OVERHEAD;
        region->is_owed = false;
    }
}

/* The blocks stay usable, since they may be another device's. */
void rh_check_reset_heap(void)
{
    rh_check_each_owed(forgive);
}
