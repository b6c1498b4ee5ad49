/* Atomic read-modify-write functions. All are relaxed; the plain ones span the device. */
#ifndef ROSEHIP_DETAIL_ATOMICS_H
#define ROSEHIP_DETAIL_ATOMICS_H

#include <hip/detail/qualifiers.h>

#define __ROSEHIP_ATOMIC(name, builtin, T, scope)                                                                      \
    __ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D T name(T *address, T value)                                                   \
    {                                                                                                                  \
        return builtin(address, value, __ATOMIC_RELAXED, scope);                                                       \
    }
#define __ROSEHIP_COMPARE_AND_SWAP(name, builtin, T, scope)                                                            \
    __ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D T name(T *address, T expected, T value)                                       \
    {                                                                                                                  \
        builtin(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);                                 \
        return expected;                                                                                               \
    }

#define __ROSEHIP_SCOPES(define, name, builtin, T)                                                                     \
    define(name, builtin, T, __HIP_MEMORY_SCOPE_AGENT) define(name##_system, builtin, T, __HIP_MEMORY_SCOPE_SYSTEM)    \
        __ROSEHIP_HIP_OR_CUDA(, define(name##_block, builtin, T, __HIP_MEMORY_SCOPE_WORKGROUP))
#define __ROSEHIP_INTEGERS(define, name, builtin)                                                                      \
    __ROSEHIP_SCOPES(define, name, builtin, int)                                                                       \
    __ROSEHIP_SCOPES(define, name, builtin, unsigned)                                                                  \
    __ROSEHIP_SCOPES(define, name, builtin, unsigned long)                                                             \
    __ROSEHIP_SCOPES(define, name, builtin, unsigned long long)
#define __ROSEHIP_NUMBERS(define, name, builtin)                                                                       \
    __ROSEHIP_INTEGERS(define, name, builtin)                                                                          \
    __ROSEHIP_SCOPES(define, name, builtin, float)                                                                     \
    __ROSEHIP_SCOPES(define, name, builtin, double)

/* GPUs add atomically, but do not subtract. */
#define __ROSEHIP_SUBTRACT(address, value, order, scope) __hip_atomic_fetch_add(address, -(value), order, scope)

__ROSEHIP_NUMBERS(__ROSEHIP_ATOMIC, atomicAdd, __hip_atomic_fetch_add)
__ROSEHIP_NUMBERS(__ROSEHIP_ATOMIC, atomicSub, __ROSEHIP_SUBTRACT)
__ROSEHIP_NUMBERS(__ROSEHIP_ATOMIC, atomicExch, __hip_atomic_exchange)
__ROSEHIP_NUMBERS(__ROSEHIP_ATOMIC, atomicMin, __hip_atomic_fetch_min)
__ROSEHIP_NUMBERS(__ROSEHIP_ATOMIC, atomicMax, __hip_atomic_fetch_max)
__ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicMin, __hip_atomic_fetch_min, long long)
__ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicMax, __hip_atomic_fetch_max, long long)
__ROSEHIP_INTEGERS(__ROSEHIP_ATOMIC, atomicAnd, __hip_atomic_fetch_and)
__ROSEHIP_INTEGERS(__ROSEHIP_ATOMIC, atomicOr, __hip_atomic_fetch_or)
__ROSEHIP_INTEGERS(__ROSEHIP_ATOMIC, atomicXor, __hip_atomic_fetch_xor)
#ifdef __ROSEHIP_CUDA
__ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicAnd, __hip_atomic_fetch_and, long long)
__ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicOr, __hip_atomic_fetch_or, long long)
__ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicXor, __hip_atomic_fetch_xor, long long)
#endif
__ROSEHIP_NUMBERS(__ROSEHIP_COMPARE_AND_SWAP, atomicCAS, __hip_atomic_compare_exchange_strong)
__ROSEHIP_SCOPES(__ROSEHIP_COMPARE_AND_SWAP, atomicCAS, __hip_atomic_compare_exchange_strong, unsigned short)

/* "Unsafe" allows AMD's hardware instructions, which fail on some kinds of memory. Here both forms always work. */
#define __ROSEHIP_SAFE_AND_UNSAFE(name, builtin)                                                                       \
    __ROSEHIP_ATOMIC(safe##name, builtin, float, __HIP_MEMORY_SCOPE_AGENT)                                             \
    __ROSEHIP_ATOMIC(safe##name, builtin, double, __HIP_MEMORY_SCOPE_AGENT)                                            \
    __ROSEHIP_ATOMIC(unsafe##name, builtin, float, __HIP_MEMORY_SCOPE_AGENT)                                           \
    __ROSEHIP_ATOMIC(unsafe##name, builtin, double, __HIP_MEMORY_SCOPE_AGENT)
__ROSEHIP_SAFE_AND_UNSAFE(AtomicAdd, __hip_atomic_fetch_add)
__ROSEHIP_SAFE_AND_UNSAFE(AtomicMin, __hip_atomic_fetch_min)
__ROSEHIP_SAFE_AND_UNSAFE(AtomicMax, __hip_atomic_fetch_max)

#undef __ROSEHIP_SAFE_AND_UNSAFE
#undef __ROSEHIP_SUBTRACT
#undef __ROSEHIP_NUMBERS
#undef __ROSEHIP_INTEGERS
#undef __ROSEHIP_SCOPES
#undef __ROSEHIP_COMPARE_AND_SWAP
#undef __ROSEHIP_ATOMIC

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D void atomicAddNoRet(float *address, float value)
{
    atomicAdd(address, value);
}

__ROSEHIP_D unsigned atomicInc(unsigned *address, unsigned limit)
{
    return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}

__ROSEHIP_D unsigned atomicDec(unsigned *address, unsigned limit)
{
    return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}

#endif
