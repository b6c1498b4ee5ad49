/* What clang calls to round to __bf16 on the host. libgcc has these only from release 13, and any compiler may link a
 * HIP program. The result lies in the low half of a floating-point register, where a float's low bits lie too. */
#include <stdint.h>
#include <string.h>

#include "util/macros.h"

/* `nearest` is the number rounded to a float, and `error` the sign of its magnitude less the number's. Moving it to
 * whichever neighbour is odd keeps the second rounding from seeing a tie that is none. */
static float narrow(float nearest, int error)
{
    uint32_t bits;
    memcpy(&bits, &nearest, sizeof bits);
    if (error)
        bits = (bits - (error > 0)) | 1;
    bits = __builtin_isnan(nearest) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    memcpy(&nearest, &bits, sizeof bits);
    return nearest;
}

#define NARROW(name, T)                                                                                                \
    RH_EXPORT float name(T x);                                                                                         \
    float name(T x)                                                                                                    \
    {                                                                                                                  \
        T nearest = (float)x;                                                                                          \
        return narrow((float)x, ((nearest > x) - (nearest < x)) * (x < 0 ? -1 : 1));                                   \
    }

NARROW(__truncsfbf2, float)
NARROW(__truncdfbf2, double)
#ifdef __x86_64__
NARROW(__truncxfbf2, long double)
NARROW(__trunctfbf2, __float128)
#else
NARROW(__trunctfbf2, long double)
#endif
