#ifndef RH_UTIL_RELAX_H
#define RH_UTIL_RELAX_H

/* Tells the processor that this thread is spinning. */
static inline void rh_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
