#include "compiler/targets.h"

#include "compiler/cpu/pipeline.h"
#include "compiler/gcn/gcn.h"
#include "compiler/ptx/pipeline.h"
#include "compiler/ptx/warps/warps.h"

extern const unsigned char rh_devlib_cpu[], rh_devlib_nvidia[], rh_devlib_gcn[];
extern const size_t rh_devlib_cpu_size, rh_devlib_nvidia_size, rh_devlib_gcn_size;

const struct rh_target_info rh_targets[] = {
    [RH_TARGET_CPU] = {.compile = rh_cpu_compile,
                       .library = rh_devlib_cpu,
                       .library_size = &rh_devlib_cpu_size,
                       .shares_threads = true},
    [RH_TARGET_NVIDIA] = {.compile = rh_ptx_compile,
                          .library = rh_devlib_nvidia,
                          .library_size = &rh_devlib_nvidia_size,
                          .hardware_lanes = RH_PTX_LANES,
                          .has_cheap_conversions = true},
    [RH_TARGET_AMD] = {.compile = rh_gcn_compile,
                       .library = rh_devlib_gcn,
                       .library_size = &rh_devlib_gcn_size,
                       .hardware_lanes = 64,
                       .knows_lanes = true,
                       .has_cheap_conversions = true,
                       .runs_as_written = rh_gcn_runs_as_written},
};
