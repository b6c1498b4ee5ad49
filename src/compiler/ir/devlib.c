#include "compiler/ir/devlib.h"

extern const unsigned char rh_devlib_cpu[], rh_devlib_nvidia[];
extern const size_t rh_devlib_cpu_size, rh_devlib_nvidia_size;

struct rh_bitcode rh_devlib(enum rh_target_kind kind)
{
    if (kind == RH_TARGET_NVIDIA)
        return (struct rh_bitcode){.bytes = rh_devlib_nvidia, .size = rh_devlib_nvidia_size};
    return (struct rh_bitcode){.bytes = rh_devlib_cpu, .size = rh_devlib_cpu_size};
}
