/* A stand-in for libhsa-runtime64.so.1, which aborts at what hardware would not forgive. The host cannot touch its
 * GPUs' memory, they cannot touch what was not opened to them, and they see registered memory at another address. It
 * runs no code: rocr_queues.c acts out the kernels of ../rocr.hip. It reads these variables:
 *   MOCK_CHIP=gfx942         the GPUs' chip, if not gfx1100
 *   MOCK_COUNT=2             GPUs
 *   MOCK_STRANGERS=1         they cannot reach one another's memory
 *   MOCK_NO_BOXES=1          it refuses every copy of a box */
#ifndef RH_TESTS_RELIABILITY_MOCK_ROCR_H
#define RH_TESTS_RELIABILITY_MOCK_ROCR_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/amd/rocr.h"
#include "util/macros.h"

#define DECLARE(name, result, parameters) RH_EXPORT result hsa_##name parameters;
RH_ROCR_FUNCTIONS(DECLARE)
#undef DECLARE

#define INSIST(condition)                                                                                              \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "the mock's %s needs %s\n", __func__, #condition);                                         \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define GIVE(type, place, value) (*(type *)(place) = (value), ROCR_SUCCESS)

/* Agents are numbered, and a pool is its agent times POOL_KINDS plus its kind. */
enum { HOST = 1, FIRST_GPU };
enum { COARSE, FINE, ARGUMENTS, SHARED, POOL_KINDS };
enum { MOCK_UNITS = 8, MOCK_MEMORY = 1 << 30, MOCK_SHARED = 64 << 10 };

static inline int mock_setting(const char *name, int usual)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

/* Where the host finds bytes that the GPU must be able to reach. */
void *mock_reach(rocr_agent gpu, const void *address, size_t size);
rocr_pool mock_pool_of(const void *address);
size_t mock_memory_used(rocr_agent gpu);
void mock_report_fault(rocr_agent gpu, uint64_t address);
/* Waits for the copies so far, as what ROCr has the GPU do for itself must. Never returns once the GPU is lost. */
void mock_use_gpu(void);

#endif
