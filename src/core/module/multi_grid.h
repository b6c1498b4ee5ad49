/* A cooperative launch over several devices. */
#ifndef RH_CORE_MODULE_MULTI_GRID_H
#define RH_CORE_MODULE_MULTI_GRID_H

#include "core/module/launch.h"

/* Takes one request for each stream. Starts none unless all of them are valid. */
hipError_t rh_multi_grid_submit(const struct rh_launch_request *requests, struct rh_stream *const *streams, int count);

#endif
