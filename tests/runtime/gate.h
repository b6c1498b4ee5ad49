/* Holds a stream still until the test lets it go, so that order can be checked without timing anything. */
#ifndef RH_TESTS_RUNTIME_GATE_H
#define RH_TESTS_RUNTIME_GATE_H

#include <hip/hip_runtime_api.h>

#include "test.h"

struct gate {
    uint32_t *word;
};

/* The word is never freed, since freeing would wait for any other gate. */
static inline struct gate close_gate(hipStream_t stream)
{
    struct gate gate = {NULL};
    CHECK_HIP(hipHostMalloc((void **)&gate.word, sizeof *gate.word, 0));
    *gate.word = 0;
    CHECK_HIP(hipStreamWaitValue32(stream, gate.word, 1, hipStreamWaitValueEq, UINT32_MAX));
    return gate;
}

static inline void open_gate(struct gate gate)
{
    __atomic_store_n(gate.word, 1, __ATOMIC_SEQ_CST);
}

#endif
