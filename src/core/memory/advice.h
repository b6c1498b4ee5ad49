/* What a program has said about its managed memory, page by page. Back ends act on it; this answers for it. */
#ifndef RH_CORE_MEMORY_ADVICE_H
#define RH_CORE_MEMORY_ADVICE_H

#include "core/stream/stream.h"

/* A place is a device's ordinal, hipCpuDeviceId, or hipInvalidDeviceId for none. */
struct rh_advice {
    uint64_t accessors; /* bit place + 1 */
    int8_t preferred, prefetched;
    bool read_mostly, coarse_somewhere, fine_somewhere;
};

/* The range lies in one allocation; for these two, in one that the host and devices share. */
hipError_t rh_advice_give(const void *address, size_t size, hipMemoryAdvise advice, int place);
hipError_t rh_advice_prefetch(const void *address, size_t size, int place, struct rh_stream *stream);
/* What holds for every page of the range. */
hipError_t rh_advice_summarise(const void *address, size_t size, struct rh_advice *summary);

#endif
