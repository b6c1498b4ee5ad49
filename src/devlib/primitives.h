/* The operations that device code is built on. The compiler knows each by name (compiler/ir/ops.h) and lowers it
 * for each target; everything else in the device library is written in terms of them. */
#ifndef RH_DEVLIB_PRIMITIVES_H
#define RH_DEVLIB_PRIMITIVES_H

#include <stdbool.h>
#include <stdint.h>

uint32_t __rh_thread_id_x(void), __rh_thread_id_y(void), __rh_thread_id_z(void);
uint32_t __rh_block_id_x(void), __rh_block_id_y(void), __rh_block_id_z(void);
uint32_t __rh_block_dim_x(void), __rh_block_dim_y(void), __rh_block_dim_z(void);
uint32_t __rh_grid_dim_x(void), __rh_grid_dim_y(void), __rh_grid_dim_z(void);
uint32_t __rh_lane_id(void);
uint32_t __rh_warp_size(void);
/* Of an NVIDIA GPU, such as 90; an AMD GPU's number, such as 0x90a or 0x1100; zero on the CPU. */
uint32_t __rh_compute_capability(void);
uint32_t __rh_dynamic_shared_size(void);
/* The multiprocessor that runs the block. On the CPU, its worker among those of the launch. */
uint32_t __rh_processor_id(void);

/* Waits for every thread of the block that has not returned, and orders the block's memory accesses. */
void __rh_barrier(void);
/* The same, returning how many of those threads passed true. */
uint32_t __rh_barrier_count(bool predicate);

/* The lanes that run this call together, as on a GPU whose warps are in lockstep. */
uint64_t __rh_active_mask(void);
/* `mask` names the lanes that take part; a function without one passes __rh_active_mask(). */
uint64_t __rh_ballot(uint64_t mask, bool predicate);
/* The `value` of lane `lane % warp size`; unspecified if that lane does not take part. */
uint32_t __rh_shuffle(uint64_t mask, uint32_t value, uint32_t lane);
/* Brings the lanes of `mask` into step, and orders their memory accesses. */
void __rh_warp_sync(uint64_t mask);

/* Tells the compiler how many lanes away a program's shuffle reads. It does nothing. */
void __rh_note_reach(uint32_t distance);

/* Lets other warps and blocks run. */
void __rh_yield(void);
/* Ticks at the device's clockRate, and at its wall clock rate. Both are nanoseconds on the CPU. */
uint64_t __rh_clock(void), __rh_wall_clock(void);
/* Ends the launch with hipErrorLaunchFailure. */
_Noreturn void __rh_trap(void);

bool __rh_is_shared(const void *pointer), __rh_is_private(const void *pointer);

/* The device's printf buffer and heap. */
void *__rh_services(void);
/* A cooperative launch's struct rh_grid_state, which on one device starts as zero; NULL in any other launch. */
void *__rh_grid_state(void);

#endif
