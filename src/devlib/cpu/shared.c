/* A pointer to shared memory has 64 bits here, of which the block's own start gives the upper ones. */
#include "devlib/devlib.h"

void *__rh_cpu_shared(void);

void *__rh_shared_pointer(uint32_t address)
{
    uintptr_t start = (uintptr_t)__rh_cpu_shared();
    return (void *)(start + (int32_t)(address - (uint32_t)start)); // NOLINT(performance-no-int-to-ptr)
}
