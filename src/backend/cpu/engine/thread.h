/* What a thread needs to run kernels: memory for a block, a deep stack, and a way back from a fault. */
#ifndef RH_BACKEND_CPU_ENGINE_THREAD_H
#define RH_BACKEND_CPU_ENGINE_THREAD_H

#include "backend/cpu/engine/engine.h"

/* Pages that cost nothing until touched. Starts zeroed, and holds nothing. */
struct rh_region {
    char *start;
    size_t size;
};

/* Makes the region at least so large. What it held may be lost. */
bool rh_region_fit(struct rh_region *region, size_t size);
void rh_region_finish(struct rh_region *region);

/* Lives as long as its thread. */
struct rh_thread {
    struct rh_region block_memory, lane_stacks, deep_stack, signal_stack;
    size_t lane_stack_size; /* what `lane_stacks` has guard pages for */
    void *fault_address;
};

/* NULL if memory ran out. */
struct rh_thread *rh_thread_self(void);

/* Calls `body` with the default floating-point modes, on the deep stack if asked. A fault or a trap in it ends it. */
enum rh_engine_status rh_thread_guard(struct rh_thread *thread, bool deep, void (*body)(void *context), void *context);

/* Called by a kernel. */
_Noreturn void rh_thread_trap(void);
/* Called by the checker, from within a kernel that will never end. */
_Noreturn void rh_thread_give_up(void);

#endif
