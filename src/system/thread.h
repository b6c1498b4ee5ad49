/* Threads of the runtime's own. */
#ifndef RH_SYSTEM_THREAD_H
#define RH_SYSTEM_THREAD_H

#include <stdbool.h>

/* Starts a detached thread, which may run on all the process's cores and leaves its signals to the program's threads.
 * `name` has at most 15 characters. */
bool rh_thread_start(const char *name, void *(*run)(void *context), void *context);

#endif
