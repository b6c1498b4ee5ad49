/* Guesses about addresses that have no shape. */
#ifndef RH_COMPILER_CPU_SHAPE_SMOOTH_H
#define RH_COMPILER_CPU_SHAPE_SMOOTH_H

#include "compiler/cpu/shape/analysis.h"

/* Whether they may go up or down gently from lane to lane; and whether a division or a shift makes it so. */
bool rh_may_lie_together(const struct rh_analysis *analysis, LLVMValueRef pointer);
bool rh_is_scaled(const struct rh_analysis *analysis, LLVMValueRef pointer);

#endif
