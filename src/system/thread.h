/* Threads of the runtime's own. */
#ifndef RH_SYSTEM_THREAD_H
#define RH_SYSTEM_THREAD_H

#include <signal.h>
#include <stdbool.h>

/* Starts a detached thread, which may run on all the process's cores and leaves its signals to the program's threads.
 * `name` has at most 15 characters. */
bool rh_thread_start(const char *name, void *(*run)(void *context), void *context);

/* For a thread that is about to have a library start threads, which should leave signals alone in the same way. Returns
 * the mask to restore. */
sigset_t rh_thread_block_signals(void);

#endif
