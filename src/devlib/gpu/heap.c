/* malloc and free, as clang's headers call them. */
#include "devlib/heap/heap.h"
#include "devlib/devlib.h"

/* Ever longer, since threads that poll slow down the one that has the lock. */
static void wait_for_heap(uint32_t tries)
{
    enum { MOST_DOUBLINGS = 8 };
    for (uint32_t i = 0; i < 1u << (tries < MOST_DOUBLINGS ? tries : MOST_DOUBLINGS); i++)
        __rh_yield();
}

RH_INLINE uint32_t thread_number(void)
{
    return __rh_lane_id() + __rh_thread_id_x() / 32 * 33 + __rh_block_id_x() * 37;
}

__attribute__((noinline)) uint64_t __ockl_dm_alloc(uint64_t size)
{
    return heap_allocate(__rh_services(), size, thread_number());
}

__attribute__((noinline)) void __ockl_dm_dealloc(uint64_t address)
{
    heap_free(__rh_services(), address, thread_number());
}
