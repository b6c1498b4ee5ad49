/* A program may flush denormals, round another way or trap, and a device's results must not depend on that. */
#ifndef RH_SYSTEM_FLOAT_MODES_H
#define RH_SYSTEM_FLOAT_MODES_H

#if defined(__x86_64__)
#include <xmmintrin.h>

/* Far cheaper than fegetenv(), which saves the x87 unit too. */
typedef unsigned rh_float_modes;

/* Gives this thread the default modes, and returns those that it had. */
static inline rh_float_modes rh_float_modes_reset(void)
{
    unsigned modes = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK);
    return modes;
}

static inline void rh_float_modes_restore(const rh_float_modes *modes)
{
    _mm_setcsr(*modes);
}
#else
#include <fenv.h>

typedef fenv_t rh_float_modes;

static inline rh_float_modes rh_float_modes_reset(void)
{
    fenv_t modes;
    fegetenv(&modes);
    fesetenv(FE_DFL_ENV);
    return modes;
}

static inline void rh_float_modes_restore(const rh_float_modes *modes)
{
    fesetenv(modes);
}
#endif

#endif
