/* One set of parameters of MTGP32 with a period of 2^11213 - 1. Each table has all the sums of four words. */
#ifndef ROCRAND_DETAIL_MTGP32_SET_H
#define ROCRAND_DETAIL_MTGP32_SET_H

#define __ROSEHIP_SUMS_2(sum, a) (sum), (sum) ^ (a)
#define __ROSEHIP_SUMS_4(sum, a, b) __ROSEHIP_SUMS_2(sum, a), __ROSEHIP_SUMS_2((sum) ^ (b), a)
#define __ROSEHIP_SUMS_8(sum, a, b, c) __ROSEHIP_SUMS_4(sum, a, b), __ROSEHIP_SUMS_4((sum) ^ (c), a, b)
#define __ROSEHIP_SUMS(sum, a, b, c, d) {__ROSEHIP_SUMS_8(sum, a, b, c), __ROSEHIP_SUMS_8((sum) ^ (d), a, b, c)}
#define __ROSEHIP_MTGP32_SET                                                                                           \
    {                                                                                                                  \
        11213, 19, 13, 4, __ROSEHIP_SUMS(0u, 0x4f909277u, 0xd506358cu, 0xecc00000u, 0x00009fd9u),                      \
            __ROSEHIP_SUMS(0u, 0x007c4132u, 0x2b4020edu, 0x000240a5u, 0x00414015u),                                    \
            __ROSEHIP_SUMS(0x3f800000u, 0x007c4132u >> 9, 0x2b4020edu >> 9, 0x000240a5u >> 9, 0x00414015u >> 9),       \
            0xfff80000u,                                                                                               \
        {                                                                                                              \
        }                                                                                                              \
    }

#endif
