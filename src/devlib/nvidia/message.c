/* Each thread runs on its own here, so one that waits for room, or for its turn, holds up none that has it. */
#include "devlib/gpu/ring.h"

void sleep_for(uint32_t nanoseconds) __asm("llvm.nvvm.nanosleep");

enum { FIRST_PAUSE_NS = 1 << 12, LONGEST_PAUSE_NS = 1 << 19, MOST_PAUSES = 64 };

RH_INLINE void pause(uint32_t tries)
{
    enum { DOUBLINGS = __builtin_ctz(LONGEST_PAUSE_NS / FIRST_PAUSE_NS) };
    sleep_for(FIRST_PAUSE_NS << (tries < DOUBLINGS ? tries : DOUBLINGS));
    for (uint32_t i = DOUBLINGS; i < tries && i < MOST_PAUSES; i++)
        sleep_for(LONGEST_PAUSE_NS);
}

RH_INLINE bool any_waits(bool waits)
{
    return waits;
}

__attribute__((noinline)) uint64_t __rh_printf_result(uint64_t chain)
{
    return ask_for_result(chain);
}
