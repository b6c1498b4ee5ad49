/* The part of the C library that kernels can call. Clang's own headers add malloc, free and the maths. */
#ifndef ROSEHIP_DETAIL_LIBC_H
#define ROSEHIP_DETAIL_LIBC_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_LDG_H

#include <hip/detail/library.h>

extern "C" {
__device__ int printf(const char *format, ...);

/* What <assert.h> calls. */
__ROSEHIP_D __attribute__((noreturn)) void __assert_fail(const char *condition, const char *file, unsigned line,
                                                         const char *function)
{
    __rh_assert_fail(condition, file, line, function);
}

__ROSEHIP_D __attribute__((noreturn)) void abort()
{
    __rh_abort();
}
}

#if defined(__HIPCC_RTC__) && !defined(assert)
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
#endif

static __ROSEHIP_D void *memcpy(void *to, const void *from, __SIZE_TYPE__ size)
{
    return __builtin_memcpy(to, from, size);
}

static __ROSEHIP_D void *memset(void *to, int byte, __SIZE_TYPE__ size)
{
    return __builtin_memset(to, byte, size);
}

/* The compiler finds for itself which loads are read-only. */
#ifdef __ROSEHIP_CUDA /* a pack gives way to a program's own template */
template <class T, class... None> __ROSEHIP_D T __ldg(const T *address, None...)
#else
template <class T> __ROSEHIP_D T __ldg(const T *address)
#endif
{
    return *address;
}

#ifndef __HIPCC_RTC__
/* The device's overloads, which std's own using-declarations came too early to see. */
namespace std
{
using ::abort;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std
#endif

#endif
