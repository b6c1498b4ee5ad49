/* What CUDA's __half and __nv_bfloat16 have beyond HIP's. The arguments are those of __ROSEHIP_FLOAT16. */
#ifndef ROSEHIP_CUDA_DETAIL_FLOAT16_H
#define ROSEHIP_CUDA_DETAIL_FLOAT16_H

#include "kernel_language.h"

#ifdef __cplusplus
#include <hip/detail/float16.h>

#define __ROSEHIP_F16_MASK(H2, name)                                                                                   \
    __ROSEHIP_YIELDS __ROSEHIP_RETURNS(unsigned, __h##name##2_mask, (H2 a, H2 b),                                      \
                                       (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0))

#define __ROSEHIP_F16_BYTE(H, Format, name, Byte)                                                                      \
    __ROSEHIP_YIELDS __ROSEHIP_RETURNS(Byte, name, (H a), __rosehip::saturate<Byte>(Format::widen(a.__x)))

#ifdef __ROSEHIP_NVCC__
#define __ROSEHIP_F16_TANH(H, H2, name)                                                                                \
    __ROSEHIP_YIELDS __ROSEHIP_D H h##name(H a)                                                                        \
    {                                                                                                                  \
        return H::__round(tanhf(a.__value()));                                                                         \
    }                                                                                                                  \
    __ROSEHIP_YIELDS __ROSEHIP_D H2 h2##name(H2 a)                                                                     \
    {                                                                                                                  \
        return H2(h##name(a.x), h##name(a.y));                                                                         \
    }

#define __ROSEHIP_F16_CUDA_DEVICE(H, H2)                                                                               \
    __ROSEHIP_F16_TANH(H, H2, tanh)                                                                                    \
    __ROSEHIP_F16_TANH(H, H2, tanh_approx)                                                                             \
    __ROSEHIP_READ_ONLY(H) __ROSEHIP_READ_ONLY(H2) __ROSEHIP_MASKED_SHUFFLES(H) __ROSEHIP_MASKED_SHUFFLES(H2)
#else
#define __ROSEHIP_F16_CUDA_DEVICE(H, H2)
#endif

#define __ROSEHIP_CUDA_FLOAT16(H, H2, Format, name)                                                                    \
    __ROSEHIP_F16_MASK(H2, eq)                                                                                         \
    __ROSEHIP_F16_MASK(H2, ne)                                                                                         \
    __ROSEHIP_F16_MASK(H2, lt)                                                                                         \
    __ROSEHIP_F16_MASK(H2, le)                                                                                         \
    __ROSEHIP_F16_MASK(H2, gt)                                                                                         \
    __ROSEHIP_F16_MASK(H2, ge)                                                                                         \
    __ROSEHIP_F16_MASK(H2, equ)                                                                                        \
    __ROSEHIP_F16_MASK(H2, neu)                                                                                        \
    __ROSEHIP_F16_MASK(H2, ltu)                                                                                        \
    __ROSEHIP_F16_MASK(H2, leu)                                                                                        \
    __ROSEHIP_F16_MASK(H2, gtu)                                                                                        \
    __ROSEHIP_F16_MASK(H2, geu)                                                                                        \
    __ROSEHIP_F16_BYTE(H, Format, __##name##2char_rz, signed char)                                                     \
    __ROSEHIP_F16_BYTE(H, Format, __##name##2uchar_rz, unsigned char)                                                  \
    __ROSEHIP_F16_CUDA_DEVICE(H, H2)                                                                                   \
    __ROSEHIP_YIELDS __ROSEHIP_HD H2 __hcmadd(H2 a, H2 b, H2 c)                                                        \
    {                                                                                                                  \
        return H2(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));           \
    }
#endif

#endif
