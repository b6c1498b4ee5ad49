/* The types of the numbers that the libraries work on. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_COMMON_NUMBER_H
#define RH_LIBRARIES_COMMON_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __HIP__
#define RH_SHARED static inline __host__ __device__
#else
#define RH_SHARED static inline
#endif

/* Those of a kind are in order of width. */
enum rh_number {
    RH_NO_NUMBER,
    RH_F16,
    RH_BF16,
    RH_F32,
    RH_F64,
    RH_C16,
    RH_C32,
    RH_C64,
    RH_I8,
    RH_I32,
    RH_I64,
    RH_OTHER_NUMBER, /* one that a program can name, and that nothing here works on */
};

RH_SHARED bool rh_is_complex(enum rh_number type)
{
    return type >= RH_C16 && type <= RH_C64;
}

RH_SHARED bool rh_is_integer(enum rh_number type)
{
    return type >= RH_I8 && type <= RH_I64;
}

/* Whether it is one of BLAS's four. */
RH_SHARED bool rh_is_classic(enum rh_number type)
{
    return type == RH_F32 || type == RH_F64 || type == RH_C32 || type == RH_C64;
}

RH_SHARED enum rh_number rh_real_of(enum rh_number type)
{
    return type == RH_C16 ? RH_F16 : type == RH_C32 ? RH_F32 : type == RH_C64 ? RH_F64 : type;
}

RH_SHARED enum rh_number rh_complex_of(enum rh_number type)
{
    return type == RH_F16 ? RH_C16 : type == RH_F32 ? RH_C32 : type == RH_F64 ? RH_C64 : type;
}

/* The narrowest type that is computed in, and that holds all its values. */
RH_SHARED enum rh_number rh_working_type(enum rh_number type)
{
    return type == RH_F16 || type == RH_BF16 ? RH_F32 : type == RH_C16 ? RH_C32 : type == RH_I8 ? RH_I32 : type;
}

RH_SHARED int64_t rh_size_of(enum rh_number type)
{
    return type == RH_I8                                        ? 1
           : type <= RH_BF16                                    ? 2
           : type == RH_F32 || type == RH_C16 || type == RH_I32 ? 4
           : type == RH_C64                                     ? 16
                                                                : 8;
}

/* A factor such as alpha. One that the host had has been read, and has no address. */
struct rh_scalar {
    const void *address;
    double re, im;
    enum rh_number type;
};

#endif
