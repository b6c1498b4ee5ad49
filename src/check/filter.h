/* Kernels that the user has left out. They are compiled and run as if there were no checker. */
#ifndef RH_CHECK_FILTER_H
#define RH_CHECK_FILTER_H

#include "check/check.h"

/* Just before a launch runs: returns what its blocks are to tell of their work, which is NULL if its kernel is not
 * checked. Takes NULL. */
struct rh_check_run *rh_check_watcher_of(struct rh_check_run *run);

/* The device's heap, for such a kernel. It may free what a checked one allocated, and the other way round. */
uint64_t rh_check_unchecked_malloc(const void *services, uint64_t size);
void rh_check_unchecked_free(const void *services, uint64_t address);

#endif
