/* Loads and stores with a hint for the cache, the atomics that HIP lacks, and address spaces. */
#ifndef ROSEHIP_CUDA_DETAIL_MEMORY_H
#define ROSEHIP_CUDA_DETAIL_MEMORY_H

#include <hip/detail/atomics.h>
#include <hip/detail/library.h>
#include <hip/hip_vector_types.h>

namespace __rosehip
{
/* Accesses that pass by a multiprocessor's own cache, and so see and are seen by other blocks. */
template <class Bits> struct coherent_word {
    typedef Bits __attribute__((may_alias)) bits;
    static __ROSEHIP_D Bits load(const void *address, int scope)
    {
        return __hip_atomic_load((const bits *)address, __ATOMIC_RELAXED, scope);
    }
    static __ROSEHIP_D void store(void *address, Bits value, int scope)
    {
        __hip_atomic_store((bits *)address, value, __ATOMIC_RELAXED, scope);
    }
};
template <unsigned Size> struct coherent;
template <> struct coherent<1> : coherent_word<unsigned char> {
};
template <> struct coherent<2> : coherent_word<unsigned short> {
};
template <> struct coherent<4> : coherent_word<unsigned> {
};
template <> struct coherent<8> : coherent_word<unsigned long long> {
};
template <> struct coherent<16> {
    typedef unsigned __attribute__((ext_vector_type(4), may_alias)) bits;
    static __ROSEHIP_D bits load(const void *address, int) { return *(const volatile bits *)address; }
    static __ROSEHIP_D void store(void *address, bits value, int) { *(volatile bits *)address = value; }
};
} // namespace __rosehip

/* CUDA's own overloads, which a program's template for other types may call. */
#define __ROSEHIP_READ_ONLY(T)                                                                                         \
    __ROSEHIP_YIELDS __ROSEHIP_D T __ldg(const T *address)                                                             \
    {                                                                                                                  \
        return *address;                                                                                               \
    }
#define __ROSEHIP_VECTORS(name) __ROSEHIP_READ_ONLY(name##2) __ROSEHIP_READ_ONLY(name##4)
#define __ROSEHIP_BOTH(T, name)                                                                                        \
    __ROSEHIP_READ_ONLY(signed T) __ROSEHIP_READ_ONLY(unsigned T) __ROSEHIP_VECTORS(name) __ROSEHIP_VECTORS(u##name)
__ROSEHIP_READ_ONLY(char)
__ROSEHIP_READ_ONLY(float)
__ROSEHIP_READ_ONLY(double)
__ROSEHIP_VECTORS(float)
__ROSEHIP_VECTORS(double)
__ROSEHIP_BOTH(char, char)
__ROSEHIP_BOTH(short, short)
__ROSEHIP_BOTH(int, int)
__ROSEHIP_BOTH(long, long)
__ROSEHIP_BOTH(long long, longlong)
#undef __ROSEHIP_BOTH
#undef __ROSEHIP_VECTORS

#define __ROSEHIP_LOAD(name, ...)                                                                                      \
    template <class T, int = 0> __ROSEHIP_D T name(const T *address)                                                   \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }
#define __ROSEHIP_STORE(name, ...)                                                                                     \
    template <class T, int = 0> __ROSEHIP_D void name(T *address, __rosehip::same_as<T> value)                         \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
    }
#define __ROSEHIP_COHERENT(load_name, store_name, scope)                                                               \
    __ROSEHIP_LOAD(load_name, __rosehip::bit_cast<T>(__rosehip::coherent<sizeof(T)>::load(address, scope)))            \
    __ROSEHIP_STORE(store_name, typedef __rosehip::coherent<sizeof(T)> access;                                         \
                    access::store(address, __rosehip::bit_cast<typename access::bits>(value), scope))
__ROSEHIP_LOAD(__ldca, *address)
__ROSEHIP_LOAD(__ldcs, *address)
__ROSEHIP_LOAD(__ldlu, *address)
__ROSEHIP_STORE(__stwb, *address = value)
__ROSEHIP_STORE(__stcs, *address = value)
__ROSEHIP_COHERENT(__ldcg, __stcg, __HIP_MEMORY_SCOPE_AGENT)
__ROSEHIP_COHERENT(__ldcv, __stwt, __HIP_MEMORY_SCOPE_SYSTEM)
#undef __ROSEHIP_COHERENT
#undef __ROSEHIP_STORE
#undef __ROSEHIP_LOAD

#define __ROSEHIP_WRAPPING(name, builtin, scope)                                                                       \
    __ROSEHIP_YIELDS __ROSEHIP_D unsigned name(unsigned *address, unsigned limit)                                      \
    {                                                                                                                  \
        return builtin(address, limit, __ATOMIC_RELAXED, scope);                                                       \
    }
__ROSEHIP_WRAPPING(atomicInc_block, __builtin_amdgcn_atomic_inc32, "workgroup")
__ROSEHIP_WRAPPING(atomicDec_block, __builtin_amdgcn_atomic_dec32, "workgroup")
__ROSEHIP_WRAPPING(atomicInc_system, __builtin_amdgcn_atomic_inc32, "")
__ROSEHIP_WRAPPING(atomicDec_system, __builtin_amdgcn_atomic_dec32, "")
#undef __ROSEHIP_WRAPPING

/* Each element is atomic by itself. */
#define __ROSEHIP_VECTOR_ADD(name)                                                                                     \
    __ROSEHIP_YIELDS __ROSEHIP_D float2 name(float2 *address, float2 value)                                            \
    {                                                                                                                  \
        return {name(&address->x, value.x), name(&address->y, value.y)};                                               \
    }                                                                                                                  \
    __ROSEHIP_YIELDS __ROSEHIP_D float4 name(float4 *address, float4 value)                                            \
    {                                                                                                                  \
        return {name(&address->x, value.x), name(&address->y, value.y), name(&address->z, value.z),                    \
                name(&address->w, value.w)};                                                                           \
    }
__ROSEHIP_VECTOR_ADD(atomicAdd)
__ROSEHIP_VECTOR_ADD(atomicAdd_block)
__ROSEHIP_VECTOR_ADD(atomicAdd_system)
#undef __ROSEHIP_VECTOR_ADD

enum {
    __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

namespace __rosehip
{
/* As clang's __scoped_atomic builtins number it. */
__ROSEHIP_HD constexpr int memory_scope(int scope)
{
    return scope == __NV_THREAD_SCOPE_SYSTEM ? __MEMORY_SCOPE_SYSTEM
           : scope > __NV_THREAD_SCOPE_BLOCK ? __MEMORY_SCOPE_DEVICE
                                             : __MEMORY_SCOPE_WRKGRP;
}
} // namespace __rosehip

/* CUDA's builtins are GCC's with a scope. */
#define __ROSEHIP_BUILTIN(Result, name, parameters, builtin, ...)                                                      \
    template <class T, class V = typename __hip_internal::remove_cv<T>::type>                                          \
    __ROSEHIP_D Result __nv_atomic_##name(T *address, __ROSEHIP_BARE parameters int order,                             \
                                          int scope = __NV_THREAD_SCOPE_SYSTEM)                                        \
    {                                                                                                                  \
        return (Result)__scoped_atomic_##builtin(address, __VA_ARGS__, __rosehip::memory_scope(scope));                \
    }
#define __ROSEHIP_BARE(...) __VA_ARGS__
#define __ROSEHIP_UPDATE(name)                                                                                         \
    __ROSEHIP_BUILTIN(V, fetch_##name, (__rosehip::same_as<V> value, ), fetch_##name, value, order)                    \
    __ROSEHIP_BUILTIN(void, name, (__rosehip::same_as<V> value, ), fetch_##name, value, order)
__ROSEHIP_UPDATE(add)
__ROSEHIP_UPDATE(sub)
__ROSEHIP_UPDATE(and)
__ROSEHIP_UPDATE(or)
__ROSEHIP_UPDATE(xor)
__ROSEHIP_UPDATE(min)
__ROSEHIP_UPDATE(max)
__ROSEHIP_BUILTIN(void, load, (V * result, ), load, result, order)
__ROSEHIP_BUILTIN(V, load_n, (), load_n, order)
__ROSEHIP_BUILTIN(void, store, (V * value, ), store, value, order)
__ROSEHIP_BUILTIN(void, store_n, (__rosehip::same_as<V> value, ), store_n, value, order)
__ROSEHIP_BUILTIN(void, exchange, (V * value, V *result, ), exchange, value, result, order)
__ROSEHIP_BUILTIN(V, exchange_n, (__rosehip::same_as<V> value, ), exchange_n, value, order)
__ROSEHIP_BUILTIN(bool, compare_exchange, (V * expected, V *value, bool, int success, ), compare_exchange, expected,
                  value, false, success, order)
__ROSEHIP_BUILTIN(bool, compare_exchange_n, (V * expected, __rosehip::same_as<V> value, bool, int success, ),
                  compare_exchange_n, expected, value, false, success, order)
#undef __ROSEHIP_UPDATE
#undef __ROSEHIP_BARE
#undef __ROSEHIP_BUILTIN

__ROSEHIP_YIELDS __ROSEHIP_D void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    __scoped_atomic_thread_fence(order, __rosehip::memory_scope(scope));
}

__ROSEHIP_D unsigned __isShared(const void *pointer)
{
    return __rh_is_shared(pointer);
}

__ROSEHIP_D unsigned __isLocal(const void *pointer)
{
    return __rh_is_private(pointer);
}

/* Constant memory is global memory here. */
__ROSEHIP_D unsigned __isGlobal(const void *pointer)
{
    return !__rh_is_shared(pointer) && !__rh_is_private(pointer);
}

__device__ unsigned __isConstant(const void *)
    __attribute__((unavailable("constant memory cannot be told from global memory")));
__device__ unsigned __isGridConstant(const void *)
    __attribute__((unavailable("a kernel's parameters cannot be told from its local variables")));

#define __ROSEHIP_SPACE(name)                                                                                          \
    __ROSEHIP_D __SIZE_TYPE__ __cvta_generic_to_##name(const void *pointer)                                            \
    {                                                                                                                  \
        return (__SIZE_TYPE__)pointer;                                                                                 \
    }                                                                                                                  \
    __ROSEHIP_D void *__cvta_##name##_to_generic(__SIZE_TYPE__ address)                                                \
    {                                                                                                                  \
        return (void *)address;                                                                                        \
    }
__ROSEHIP_SPACE(global)
__ROSEHIP_SPACE(constant)
__ROSEHIP_SPACE(local)
__ROSEHIP_SPACE(grid_constant)
#undef __ROSEHIP_SPACE

/* An address in shared memory has 32 bits, and is the one that inline PTX takes. */
__ROSEHIP_D __SIZE_TYPE__ __cvta_generic_to_shared(const void *pointer)
{
    return (unsigned)(__SIZE_TYPE__)(const __attribute__((address_space(3))) void *)pointer;
}

__ROSEHIP_D void *__cvta_shared_to_generic(__SIZE_TYPE__ address)
{
    return __rh_shared_pointer((unsigned)address);
}

#endif
