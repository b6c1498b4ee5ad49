/* The barrier of a cooperative launch. */
#include "devlib/devlib.h"

/* One thread of each block adds to a counter. The first block adds so much that the last to arrive, whichever it is,
 * flips the top bit and leaves the rest as it was; so the counter never needs a reset. */
void __rh_grid_sync(void)
{
    uint32_t *counter = __rh_grid_state();
    if (!counter)
        __rh_trap();
    __rh_barrier();
    if ((__rh_thread_id_x() | __rh_thread_id_y() | __rh_thread_id_z()) == 0) {
        uint32_t blocks = __rh_grid_dim_x() * __rh_grid_dim_y() * __rh_grid_dim_z();
        uint32_t share = __rh_block_id_x() | __rh_block_id_y() | __rh_block_id_z() ? 1 : 0x80000000 - (blocks - 1);
        uint32_t before = __scoped_atomic_fetch_add(counter, share, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE);
        while (!((before ^ __scoped_atomic_load_n(counter, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE)) >> 31))
            continue;
    }
    __rh_barrier();
}

bool __rh_is_cooperative(void)
{
    return __rh_grid_state() != NULL;
}
