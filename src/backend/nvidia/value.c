/* Writes a word, or waits for one, in stream order. The host does the waiting. A kernel that did would keep a full grid
 * from fitting, and the driver's own wait holds up every stream that shares its channel. */
#include <time.h>

#include "backend/nvidia/nvidia.h"

/* Nanoseconds. Asking the driver takes a lock that launches need, so many waiters share the same rate. */
enum { SHORTEST_PAUSE = 1000, LONGEST_PAUSE = 1000000, PAUSE_PER_WAITER = 100000, ASKS_PER_CHECK = 128 };

hipError_t rh_gpu_write_value(CUstream stream, const struct rh_value *value)
{
    if (value->kind == RH_MEMORY_MANAGED) /* which the driver's own write refuses */
        return RH_CU(MemcpyAsync, value->address, (void *)&value->value, value->size, stream);
    return value->size == 4 ? RH_CU(StreamWriteValue32, stream, value->address, (uint32_t)value->value, 0)
                            : RH_CU(StreamWriteValue64, stream, value->address, value->value, 0);
}

/* A kernel that was to write the value may have failed. */
static hipError_t read_word(struct rh_gpu *gpu, CUstream stream, const struct rh_value *value, unsigned turn,
                            uint64_t *word)
{
    hipError_t err = gpu->fault;
    if (value->kind == RH_MEMORY_PINNED)
        *word = rh_value_read(value);
    else if (!err)
        err = RH_CU(MemcpyAsync, word, value->address, value->size, stream);
    return !err && (value->kind != RH_MEMORY_PINNED || turn % ASKS_PER_CHECK == 0) ? RH_CU(StreamSynchronize, stream)
                                                                                   : err;
}

hipError_t rh_gpu_await_value(struct rh_gpu *gpu, CUstream stream, const struct rh_value *value)
{
    static atomic_int askers;
    bool asks = value->kind != RH_MEMORY_PINNED;
    askers += asks;
    hipError_t err;
    uint64_t word = 0;
    long pause = SHORTEST_PAUSE;
    for (unsigned turn = 1; !(err = read_word(gpu, stream, value, turn, &word)) && !rh_value_holds(value, word);
         turn++) {
        long shared = asks ? RH_MIN(askers - 1, 1000) * (long)PAUSE_PER_WAITER : 0;
        nanosleep(&(struct timespec){.tv_nsec = pause + shared}, NULL);
        pause = RH_MIN(pause + pause / 8, LONGEST_PAUSE);
    }
    askers -= asks;
    return err;
}
