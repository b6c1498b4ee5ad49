/* Parameters for each block that runs MTGP32. They are all alike, and the blocks differ by their seeds. */
#ifndef ROCRAND_MTGP32_11213_H
#define ROCRAND_MTGP32_11213_H

#ifdef __cplusplus
#include <rocrand/detail/mtgp32_set.h>
#include <rocrand/rocrand_mtgp32.h>

#define __ROSEHIP_EIGHT(...)                                                                                           \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

static constexpr mtgp32_fast_params __rosehip_mtgp32_set = __ROSEHIP_MTGP32_SET;
static mtgp32_fast_params mtgp32dc_params_fast_11213[MTGP_BN_MAX]
    __attribute__((unused)) = {__ROSEHIP_EIGHT(__ROSEHIP_EIGHT(__ROSEHIP_EIGHT(__rosehip_mtgp32_set)))};
#endif

#endif
