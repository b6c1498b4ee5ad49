/* ROSEHIP_SHUFFLE: other orders of blocks and warps that a GPU might choose. One seed always gives the same. */
#ifndef RH_BACKEND_CPU_ENGINE_SHUFFLE_H
#define RH_BACKEND_CPU_ENGINE_SHUFFLE_H

#include <stdbool.h>

#include "abi/cpu.h"

bool rh_shuffle_is_on(void);
/* The block, of `count`, that takes this turn. */
uint64_t rh_shuffle_block(uint64_t turn, uint64_t count);
/* Sets the block's `warp_order`. */
void rh_shuffle_warps(struct rh_cpu_block *block, unsigned warp_size);

#endif
