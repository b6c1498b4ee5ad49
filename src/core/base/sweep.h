/* Copies and fills that the host does itself, in memory that it reaches. */
#ifndef RH_CORE_BASE_SWEEP_H
#define RH_CORE_BASE_SWEEP_H

#include "core/base/command.h"

void rh_host_copy(const struct rh_copy *copy);
void rh_host_fill(const struct rh_fill *fill);

#endif
