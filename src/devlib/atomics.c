/* Unless a target adds to 16-bit floats atomically, the caller goes on to compare and swap. */
#include "devlib/devlib.h"

bool __rh_try_atomic_add_16(void *address, uint32_t *bits, bool is_pair,
                            bool is_bfloat) // NOLINT(*-non-const-parameter)
{
    (void)address, (void)bits, (void)is_pair, (void)is_bfloat;
    return false;
}
