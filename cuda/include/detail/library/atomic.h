/* cuda::atomic and cuda::atomic_ref: C++'s, with a scope, on the host and in kernels. */
#ifndef ROSEHIP_CUDA_DETAIL_LIBRARY_ATOMIC_H
#define ROSEHIP_CUDA_DETAIL_LIBRARY_ATOMIC_H

#include "std.h"

#include <hip/detail/traits.h>

#ifndef __CUDA_ARCH__
#include <sched.h>
#endif

namespace cuda
{
enum thread_scope {
    thread_scope_system = 0,
    thread_scope_device = 1,
    thread_scope_block = 2,
    thread_scope_thread = 10
};

namespace std
{
enum memory_order {
    memory_order_relaxed = __ATOMIC_RELAXED,
    memory_order_consume = __ATOMIC_CONSUME,
    memory_order_acquire = __ATOMIC_ACQUIRE,
    memory_order_release = __ATOMIC_RELEASE,
    memory_order_acq_rel = __ATOMIC_ACQ_REL,
    memory_order_seq_cst = __ATOMIC_SEQ_CST
};
} // namespace std

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

#ifdef __CUDA_ARCH__
#define __ROSEHIP_ATOMICALLY(name, scope, ...)                                                                         \
    __scoped_atomic_##name(__VA_ARGS__, (scope) == thread_scope_system   ? __MEMORY_SCOPE_SYSTEM                       \
                                        : (scope) == thread_scope_device ? __MEMORY_SCOPE_DEVICE                       \
                                                                         : __MEMORY_SCOPE_WRKGRP)
#else
#define __ROSEHIP_ATOMICALLY(name, scope, ...) ((void)(scope), __atomic_##name(__VA_ARGS__))
#endif

/* One turn of a loop that waits. */
__ROSEHIP_HD void __pause()
{
#ifdef __CUDA_ARCH__
    __rh_yield();
#else
    sched_yield();
#endif
}

__ROSEHIP_HD void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system)
{
    __ROSEHIP_ATOMICALLY(thread_fence, scope, order);
}

__ROSEHIP_HD void atomic_signal_fence(memory_order order)
{
    __atomic_signal_fence(order);
}

/* The operations on a T, for the class `Self`, whose __address() finds it. */
template <class Self, class T, thread_scope Scope> class __atomic_operations
{
    static_assert(sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0, "an atomic has 1, 2, 4 or 8 bytes");
    typedef typename ::std::conditional<
        sizeof(T) <= 2, typename ::std::conditional<sizeof(T) == 1, unsigned char, unsigned short>::type,
        typename ::std::conditional<sizeof(T) == 4, unsigned, unsigned long long>::type>::type __word;
    typedef __word __attribute__((may_alias)) __bits;
    typedef typename ::std::conditional<::std::is_pointer<T>::value, ::std::ptrdiff_t, T>::type __amount;

    __ROSEHIP_HD T *__at() const volatile { return ((const Self *)this)->__address(); }
    static __ROSEHIP_HD __word __to_bits(T value) { return __rosehip::bit_cast<__word>(value); }
    static __ROSEHIP_HD T __of_bits(__word bits) { return __builtin_bit_cast(T, bits); }
    static __ROSEHIP_HD constexpr memory_order __for_loads(memory_order order)
    {
        return order == memory_order_release   ? memory_order_relaxed
               : order == memory_order_acq_rel ? memory_order_acquire
                                               : order;
    }

public:
    typedef T value_type;
    static constexpr bool is_always_lock_free = true;
    __ROSEHIP_HD bool is_lock_free() const volatile { return true; }

    __ROSEHIP_HD T load(memory_order order = memory_order_seq_cst) const volatile
    {
        return __of_bits(__ROSEHIP_ATOMICALLY(load_n, Scope, (__bits *)__at(), order));
    }
    __ROSEHIP_HD operator T() const volatile { return load(); }

    __ROSEHIP_HD void store(T value, memory_order order = memory_order_seq_cst) const volatile
    {
        __ROSEHIP_ATOMICALLY(store_n, Scope, (__bits *)__at(), __to_bits(value), order);
    }

    __ROSEHIP_HD T exchange(T value, memory_order order = memory_order_seq_cst) const volatile
    {
        return __of_bits(__ROSEHIP_ATOMICALLY(exchange_n, Scope, (__bits *)__at(), __to_bits(value), order));
    }

#define __ROSEHIP_COMPARE(name)                                                                                        \
    __ROSEHIP_HD bool name(T &expected, T value, memory_order success, memory_order failure) const volatile            \
    {                                                                                                                  \
        __word seen = __to_bits(expected);                                                                             \
        if (__ROSEHIP_ATOMICALLY(compare_exchange_n, Scope, (__bits *)__at(), &seen, __to_bits(value), false, success, \
                                 failure))                                                                             \
            return true;                                                                                               \
        expected = __of_bits(seen);                                                                                    \
        return false;                                                                                                  \
    }                                                                                                                  \
    __ROSEHIP_HD bool name(T &expected, T value, memory_order order = memory_order_seq_cst) const volatile             \
    {                                                                                                                  \
        return name(expected, value, order, __for_loads(order));                                                       \
    }
    __ROSEHIP_COMPARE(compare_exchange_strong)
    __ROSEHIP_COMPARE(compare_exchange_weak)
#undef __ROSEHIP_COMPARE

    __ROSEHIP_HD void wait(T old, memory_order order = memory_order_seq_cst) const volatile
    {
        while (__to_bits(load(order)) == __to_bits(old))
            __pause();
    }
    __ROSEHIP_HD void notify_one() const volatile {}
    __ROSEHIP_HD void notify_all() const volatile {}

    /* An instruction does it where `has_instruction` holds, and otherwise a loop. */
#define __ROSEHIP_FETCH(name, Operand, has_instruction, ...)                                                           \
    template <class U = T, __rosehip::enable_if<(has_instruction)> = 0>                                                \
    __ROSEHIP_HD T fetch_##name(Operand value, memory_order order = memory_order_seq_cst) const volatile               \
    {                                                                                                                  \
        return __ROSEHIP_ATOMICALLY(fetch_##name, Scope, (U *)__at(), value, order);                                   \
    }                                                                                                                  \
    template <class U = T, __rosehip::enable_if<!(has_instruction), long> = 0>                                         \
    __ROSEHIP_HD T fetch_##name(Operand value, memory_order order = memory_order_seq_cst) const volatile               \
    {                                                                                                                  \
        U old = load(memory_order_relaxed);                                                                            \
        while (!compare_exchange_strong(old, U(__VA_ARGS__), order))                                                   \
            continue;                                                                                                  \
        return old;                                                                                                    \
    }
#define __ROSEHIP_OPERATOR(name, op, Operand, has_instruction)                                                         \
    __ROSEHIP_FETCH(name, Operand, has_instruction, old op value)                                                      \
    __ROSEHIP_HD T operator op## = (Operand value) const volatile { return T(fetch_##name(value) op value); }
#define __ROSEHIP_IS(trait) ::std::is_##trait<U>::value
    __ROSEHIP_OPERATOR(add, +, __amount, __ROSEHIP_ON_DEVICE ? __ROSEHIP_IS(arithmetic) : __ROSEHIP_IS(integral))
    __ROSEHIP_OPERATOR(sub, -, __amount, __ROSEHIP_ON_DEVICE ? __ROSEHIP_IS(arithmetic) : __ROSEHIP_IS(integral))
    __ROSEHIP_OPERATOR(and, &, T, __ROSEHIP_IS(integral))
    __ROSEHIP_OPERATOR(or, |, T, __ROSEHIP_IS(integral))
    __ROSEHIP_OPERATOR(xor, ^, T, __ROSEHIP_IS(integral))
    __ROSEHIP_FETCH(min, T, __ROSEHIP_IS(integral) && __ROSEHIP_ON_DEVICE, value < old ? value : old)
    __ROSEHIP_FETCH(max, T, __ROSEHIP_IS(integral) && __ROSEHIP_ON_DEVICE, old < value ? value : old)
#undef __ROSEHIP_IS
#undef __ROSEHIP_OPERATOR
#undef __ROSEHIP_FETCH

    __ROSEHIP_HD T operator++() const volatile { return *this += 1; }
    __ROSEHIP_HD T operator--() const volatile { return *this -= 1; }
    __ROSEHIP_HD T operator++(int) const volatile { return fetch_add(1); }
    __ROSEHIP_HD T operator--(int) const volatile { return fetch_sub(1); }
};
#undef __ROSEHIP_ATOMICALLY

template <class T, thread_scope Scope = thread_scope_system>
class atomic : public __atomic_operations<atomic<T, Scope>, T, Scope>
{
    alignas(sizeof(T)) mutable T __value;

public:
    atomic() = default;
    __ROSEHIP_HD constexpr atomic(T value) : __value(value) {}
    atomic(const atomic &) = delete;
    atomic &operator=(const atomic &) = delete;
    __ROSEHIP_HD T operator=(T value) { return this->store(value), value; }
    __ROSEHIP_HD T operator=(T value) volatile { return this->store(value), value; }
    __ROSEHIP_HD T *__address() const { return &__value; }
};

template <class T, thread_scope Scope = thread_scope_system>
class atomic_ref : public __atomic_operations<atomic_ref<T, Scope>, typename ::std::remove_cv<T>::type, Scope>
{
    typedef typename ::std::remove_cv<T>::type __plain;
    __plain *__pointer;

public:
    static constexpr ::std::size_t required_alignment = sizeof(T);
    __ROSEHIP_HD explicit atomic_ref(T &value) : __pointer(const_cast<__plain *>(&value)) {}
    atomic_ref(const atomic_ref &) = default;
    atomic_ref &operator=(const atomic_ref &) = delete;
    __ROSEHIP_HD __plain operator=(__plain value) const { return this->store(value), value; }
    __ROSEHIP_HD __plain *__address() const { return __pointer; }
};

namespace std
{
template <class T> using atomic = cuda::atomic<T>;
template <class T> using atomic_ref = cuda::atomic_ref<T>;
using cuda::atomic_signal_fence;
using cuda::atomic_thread_fence;
} // namespace std
} // namespace cuda

#endif
