#ifndef RH_BACKEND_CPU_ENGINE_EXCUSE_H
#define RH_BACKEND_CPU_ENGINE_EXCUSE_H

#include <stdbool.h>

/* From the first of these on, any thread's access to a protected page is tried again if `is_passing` says so of its
 * address. Until the second, that holds even under a handler that the program has installed. One thread at a time. */
void rh_faults_begin_excusing(bool (*is_passing)(const void *address));
void rh_faults_end_excusing(void);

#endif
