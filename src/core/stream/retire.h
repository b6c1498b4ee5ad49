/* Gives up what queued work may still use, without waiting for that work. */
#ifndef RH_CORE_STREAM_RETIRE_H
#define RH_CORE_STREAM_RETIRE_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `release` with a copy of `context` once all that any device has been given so far is done: now, or from a later
 * rh_retire_collect(). It may take no lock of the core's. */
void rh_retire(void (*release)(const void *context), const void *context, size_t size);

/* Releases what it can, or with `block` everything. Returns whether there was any. */
bool rh_retire_collect(bool block);

#endif
