/* Runs a block whose threads each have a stack (see compiler/cpu/fibers/fibers.c). */
#ifndef RH_BACKEND_CPU_ENGINE_FIBERS_H
#define RH_BACKEND_CPU_ENGINE_FIBERS_H

#include "backend/cpu/engine/program.h"

/* The bytes of state that such a block needs, and of stack for each of its threads. */
size_t rh_lanes_state_size(unsigned threads);
size_t rh_lanes_stack_size(const struct rh_cpu_header *header);

/* Like a rh_cpu_block_entry. The stacks lie end to end from block->stack. */
int32_t rh_lanes_run(const struct rh_engine_program *program, struct rh_cpu_block *block, void *shared, void *state,
                     int32_t resume);

/* Called by the running lane. */
struct rh_cpu_block *rh_lane_block(void);
void *rh_lane_shared(void);
uint32_t rh_lane_thread(void);
uint64_t rh_lane_meet(uint32_t kind, uint32_t site, uint32_t value, uint32_t source);
void rh_lane_name(uint32_t lanes);
void rh_lane_descend(int32_t levels);

#endif
