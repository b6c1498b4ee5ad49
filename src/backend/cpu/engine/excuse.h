#ifndef RH_BACKEND_CPU_ENGINE_EXCUSE_H
#define RH_BACKEND_CPU_ENGINE_EXCUSE_H

#include <stdbool.h>

/* From now on, any thread's access to a protected page is tried again if `is_passing` says so of its address. */
void rh_thread_excuse_faults(bool (*is_passing)(const void *address));

#endif
