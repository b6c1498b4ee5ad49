/* Chooses how the threads of a launch are dealt to a vector's lanes. */
#ifndef RH_COMPILER_CPU_GRID_GRID_H
#define RH_COMPILER_CPU_GRID_GRID_H

#include "compiler/ir/unit.h"

/* rows.c. Decides whether the kernel runs along rows of the grid rather than block by block, and readies it if so. */
bool rh_run_in_rows(struct rh_unit *unit);

/* strides.c. For such a kernel. Has all lanes of a tile finish one trip of a loop that strides over the grid before any
 * starts the next, so that they sweep memory together. Barriers do that, and in such a kernel mean nothing more. */
void rh_interleave_grid_strides(struct rh_unit *unit);
/* For any other, before its loops are rotated. Has a block's warps take the trips of one such loop together. */
void rh_share_grid_strides(struct rh_unit *unit);

/* axes.c. The long axis of the grid, 1 or 2, along which lanes would make far fewer gathers than along x; or 0. */
unsigned rh_preferred_axis(struct rh_unit *unit);
/* Whether its blocks are one thread wide, and lanes along their y would make fewer than lanes across them. */
bool rh_prefers_turned_blocks(struct rh_unit *unit);
/* Exchanges the block's x with another axis, in the code and in the unit's facts. */
void rh_exchange_axes(struct rh_unit *unit, unsigned axis, bool of_grid_too);

#endif
