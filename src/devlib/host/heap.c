#include "devlib/heap/heap.h"

#include <sched.h>

static void wait_for_heap(uint32_t tries)
{
    (void)tries;
    sched_yield();
}

uint64_t rh_services_allocate(const struct rh_services *services, uint64_t size, uint32_t block)
{
    return heap_allocate(services, size, block);
}

void rh_services_free(const struct rh_services *services, uint64_t address, uint32_t block)
{
    heap_free(services, address, block);
}
