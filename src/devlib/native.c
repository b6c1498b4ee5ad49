/* A device with none of the operations of hip/detail/native_ops.h. The headers then compute them. */
#include "devlib/devlib.h"

bool __rh_has_native(uint32_t op)
{
    (void)op;
    return false;
}

uint32_t __rh_native(uint32_t op, uint32_t a, uint32_t b, uint32_t c)
{
    (void)op, (void)a, (void)b, (void)c;
    __builtin_unreachable();
}
