/* The lanes of a wave run in step, so none may keep a place in the ring while it waits for another that has none. */
#include "devlib/gcn/wave.h"
#include "devlib/gpu/ring.h"

void sleep_for(uint32_t units) __asm("llvm.amdgcn.s.sleep");

/* A unit is 64 cycles, so the first pause is about 4 microseconds and the longest half a millisecond. */
enum { LONGEST_SLEEP = 127, MOST_DOUBLINGS = 7 };

RH_INLINE void pause(uint32_t tries)
{
    for (uint32_t i = 0; i < 1u << (tries < MOST_DOUBLINGS ? tries : MOST_DOUBLINGS); i++)
        sleep_for(LONGEST_SLEEP);
}

RH_INLINE bool any_waits(bool waits)
{
    return wave_ballot(waits);
}

__attribute__((noinline)) uint64_t __rh_printf_result(uint64_t chain)
{
    uint64_t result = 0;
    RH_IN_TURN
    result = ask_for_result(chain);
    return result;
}
