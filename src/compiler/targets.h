/* The table of targets, by enum rh_target_kind. */
#ifndef RH_COMPILER_TARGETS_H
#define RH_COMPILER_TARGETS_H

#include "compiler/ir/target.h"

extern const struct rh_target_info rh_targets[];

#endif
