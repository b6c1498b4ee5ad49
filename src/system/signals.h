#ifndef RH_SYSTEM_SIGNALS_H
#define RH_SYSTEM_SIGNALS_H

#include <signal.h>

/* For a handler of faults or traps that finds the signal is not its own: lets it go where it would have gone under
 * `earlier`, the action that the handler replaced. The handler should then return. */
void rh_signal_pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context);

#endif
