/* The barriers of cooperative launches. */
#include "devlib/grid.h"

#include "devlib/devlib.h"

static bool leads_block(void)
{
    return (__rh_thread_id_x() | __rh_thread_id_y() | __rh_thread_id_z()) == 0;
}

static bool leads_grid(void)
{
    return (__rh_block_id_x() | __rh_block_id_y() | __rh_block_id_z()) == 0;
}

static uint32_t count_blocks(void)
{
    return __rh_grid_dim_x() * __rh_grid_dim_y() * __rh_grid_dim_z();
}

static uint32_t count_threads(void)
{
    return count_blocks() * __rh_block_dim_x() * __rh_block_dim_y() * __rh_block_dim_z();
}

/* One thread of each block adds to a counter. The first block adds so much that the last to arrive, whichever it is,
 * flips the top bit and leaves the rest as it was; so the counter never needs a reset. */
static uint32_t share_of(bool first, uint32_t blocks)
{
    return first ? 0x80000000 - (blocks - 1) : 1;
}

void __rh_grid_sync(void)
{
    struct rh_grid_state *state = __rh_grid_state();
    if (!state)
        __rh_trap();
    __rh_barrier();
    if (leads_block()) {
        uint32_t *counter = &state->counter, share = share_of(leads_grid(), count_blocks());
        uint32_t before = __scoped_atomic_fetch_add(counter, share, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE);
        while (!((before ^ __scoped_atomic_load_n(counter, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE)) >> 31))
            continue;
    }
    __rh_barrier();
}

/* A grid that ended without arriving, as after a fault, never will. */
static void wait_for_grids(struct rh_multi_grid *group, uint32_t share)
{
    uint32_t before = __atomic_fetch_add(&group->counter, share, __ATOMIC_ACQ_REL);
    for (;;) {
        uint32_t ended = __atomic_load_n(&group->ended, __ATOMIC_ACQUIRE);
        if ((before ^ __atomic_load_n(&group->counter, __ATOMIC_ACQUIRE)) >> 31)
            return;
        if (ended)
            __rh_trap();
    }
}

void __rh_multi_grid_sync(void)
{
    struct rh_grid_state *state = __rh_grid_state();
    if (!state || !state->multi_grid) {
        __rh_grid_sync();
        return;
    }
    __rh_barrier();
    if (leads_block())
        wait_for_grids(state->multi_grid, share_of(leads_grid() && !state->rank, state->multi_grid->blocks));
    __rh_barrier();
}

static const struct rh_multi_grid *multi_grid(void)
{
    const struct rh_grid_state *state = __rh_grid_state();
    return state ? state->multi_grid : NULL;
}

uint32_t __rh_multi_grid_rank(void)
{
    const struct rh_grid_state *state = __rh_grid_state();
    return state ? state->rank : 0;
}

uint32_t __rh_multi_grid_count(void)
{
    return multi_grid() ? multi_grid()->count : 1;
}

/* The threads of the grids whose rank is below `rank`, which is at most their count. */
uint32_t __rh_multi_grid_threads_before(uint32_t rank)
{
    return multi_grid() ? multi_grid()->threads_before[rank] : rank * count_threads();
}

/* Older code objects multiply these two by the size of their own grid, which is wrong if another's differs. */
static uint32_t of_equal_grids(uint32_t rank)
{
    if (__rh_multi_grid_threads_before(rank) != rank * count_threads())
        __rh_trap();
    return rank;
}

uint32_t __rh_grid_rank(void)
{
    return of_equal_grids(__rh_multi_grid_rank());
}

uint32_t __rh_grid_count(void)
{
    return of_equal_grids(__rh_multi_grid_count());
}

bool __rh_is_cooperative(void)
{
    return __rh_grid_state() != NULL;
}
