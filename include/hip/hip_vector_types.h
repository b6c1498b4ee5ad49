/* char1 to double4: plain structures in C, and in CUDA, and with constructors and element-wise operators in HIP's C++.
 */
#ifndef HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#define HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H

#include <hip/detail/qualifiers.h>

#ifdef __cplusplus
#include <hip/detail/vector.h>
#endif

#if defined(__cplusplus) && !defined(__ROSEHIP_CUDA)
#define __ROSEHIP_VECTOR(name, T, count, alignment, ...) typedef HIP_vector_type<T, count> name##count;
#define __ROSEHIP_MAKE(type, parameters, ...)                                                                          \
    __ROSEHIP_HD constexpr type make_##type parameters                                                                 \
    {                                                                                                                  \
        return type(__VA_ARGS__);                                                                                      \
    }
#else
#define __ROSEHIP_ALIGNMENT(bytes) __ROSEHIP_HIP_OR_CUDA(bytes, (bytes) < 16 ? (bytes) : 16)
#define __ROSEHIP_VECTOR(name, T, count, alignment, ...)                                                               \
    typedef struct __attribute__((aligned(__ROSEHIP_ALIGNMENT((alignment) * sizeof(T))))) __ROSEHIP_HIP_OR_CUDA(       \
        , name##count) {                                                                                               \
        T __VA_ARGS__;                                                                                                 \
    } name##count;
#define __ROSEHIP_MAKE(type, parameters, ...)                                                                          \
    __ROSEHIP_HD type make_##type parameters                                                                           \
    {                                                                                                                  \
        type vector = {__VA_ARGS__};                                                                                   \
        return vector;                                                                                                 \
    }
#endif

/* Members are a T, and make_* takes each as a P. */
#define __ROSEHIP_VECTORS_OF(name, T, P)                                                                               \
    __ROSEHIP_VECTOR(name, T, 1, 1, x)                                                                                 \
    __ROSEHIP_VECTOR(name, T, 2, 2, x, y)                                                                              \
    __ROSEHIP_VECTOR(name, T, 3, 1, x, y, z)                                                                           \
    __ROSEHIP_VECTOR(name, T, 4, 4, x, y, z, w)                                                                        \
    __ROSEHIP_MAKE(name##1, (P x), x)                                                                                  \
    __ROSEHIP_MAKE(name##2, (P x, P y), x, y)                                                                          \
    __ROSEHIP_MAKE(name##3, (P x, P y, P z), x, y, z)                                                                  \
    __ROSEHIP_MAKE(name##4, (P x, P y, P z, P w), x, y, z, w)
#define __ROSEHIP_VECTORS(name, T) __ROSEHIP_VECTORS_OF(name, T, T)

#if defined(__CHAR_UNSIGNED__) ||                                                                                      \
    defined(__ROSEHIP_CUDA) /* as on AArch64; programs and dot products count on the sign */
__ROSEHIP_VECTORS(char, signed char)
#else
__ROSEHIP_VECTORS_OF(char, char, signed char)
#endif
__ROSEHIP_VECTORS(uchar, unsigned char)
__ROSEHIP_VECTORS(short, short)
__ROSEHIP_VECTORS(ushort, unsigned short)
__ROSEHIP_VECTORS(int, int)
__ROSEHIP_VECTORS(uint, unsigned)
__ROSEHIP_VECTORS(long, long)
__ROSEHIP_VECTORS(ulong, unsigned long)
__ROSEHIP_VECTORS(longlong, long long)
__ROSEHIP_VECTORS(ulonglong, unsigned long long)
__ROSEHIP_VECTORS(float, float)
__ROSEHIP_VECTORS(double, double)

#undef __ROSEHIP_VECTORS
#undef __ROSEHIP_VECTORS_OF
#undef __ROSEHIP_VECTOR
#undef __ROSEHIP_MAKE
#undef __ROSEHIP_ALIGNMENT

#endif
