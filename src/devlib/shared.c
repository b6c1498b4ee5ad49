/* CUDA's 32-bit address in shared memory is the low word of a pointer in that address space. On a GPU it is all. */
#include "devlib/devlib.h"

void *__rh_shared_pointer(uint32_t address)
{
    return (void *)(__attribute__((address_space(3))) void *)address; // NOLINT(performance-no-int-to-ptr)
}
