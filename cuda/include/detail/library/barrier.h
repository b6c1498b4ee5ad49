/* cuda::barrier and cuda::latch, which spin, and cuda::memcpy_async, whose copy is done when it returns. */
#ifndef ROSEHIP_CUDA_DETAIL_LIBRARY_BARRIER_H
#define ROSEHIP_CUDA_DETAIL_LIBRARY_BARRIER_H

#include "atomic.h"

#include <new>

namespace cuda
{
struct __no_completion {
    __ROSEHIP_HD void operator()() const {}
};

template <thread_scope Scope, class Completion = __no_completion> class barrier
{
    /* From the top: 16 bits that count phases, 24 for the arrivals that each phase expects, and 24 for those that this
     * one still lacks. */
    typedef unsigned long long __word;
    atomic<__word, Scope> __state;
    [[no_unique_address]] Completion __completion;

    static __ROSEHIP_HD constexpr __word __start(__word phase, __word count)
    {
        return phase << 48 | count << 24 | count;
    }

    __ROSEHIP_HD __word __subtract(__word amount)
    {
        __word state = __state.fetch_sub(amount, memory_order_acq_rel) - amount;
        if ((state & max()) == 0) {
            __completion();
            __state.store(__start((state >> 48) + 1, state >> 24 & max()), memory_order_release);
        }
        return state >> 48;
    }

public:
    typedef unsigned long long arrival_token; /* a phase */

    barrier() = default;
    __ROSEHIP_HD barrier(::std::ptrdiff_t count, Completion completion = Completion())
        : __state(__start(0, (__word)count)), __completion(completion)
    {
    }
    friend __ROSEHIP_HD void init(barrier *place, ::std::ptrdiff_t count, Completion completion = Completion())
    {
        new (place) barrier(count, completion);
    }

    static __ROSEHIP_HD constexpr ::std::ptrdiff_t max() { return 0xffffff; }
    __ROSEHIP_HD arrival_token arrive(::std::ptrdiff_t count = 1) { return __subtract((__word)count); }
    __ROSEHIP_HD arrival_token __drop() { return __subtract(__start(0, 1)); }
    __ROSEHIP_HD void arrive_and_drop() { __drop(); }
    __ROSEHIP_HD void arrive_and_wait() { wait(arrive()); }
    __ROSEHIP_HD __word __phase() const { return __state.load(memory_order_acquire) >> 48; }
    __ROSEHIP_HD bool __has_ended(arrival_token phase) const { return short(__phase() - phase) > 0; }

    __ROSEHIP_HD void wait(arrival_token &&phase) const
    {
        while (!__has_ended(phase))
            __pause();
    }

    __ROSEHIP_HD void wait_parity(bool parity) const
    {
        while ((__phase() & 1) == parity)
            __pause();
    }
};

template <thread_scope Scope> class latch
{
    atomic<::std::ptrdiff_t, Scope> __count;

public:
    __ROSEHIP_HD constexpr latch(::std::ptrdiff_t count) : __count(count) {}
    static __ROSEHIP_HD constexpr ::std::ptrdiff_t max() { return __PTRDIFF_MAX__; }
    __ROSEHIP_HD void count_down(::std::ptrdiff_t count = 1) { __count.fetch_sub(count, memory_order_release); }
    __ROSEHIP_HD bool try_wait() const { return __count.load(memory_order_acquire) == 0; }
    __ROSEHIP_HD void arrive_and_wait(::std::ptrdiff_t count = 1) { count_down(count), wait(); }

    __ROSEHIP_HD void wait() const
    {
        while (!try_wait())
            __pause();
    }
};

namespace std
{
template <class Completion = __no_completion> using barrier = cuda::barrier<thread_scope_system, Completion>;
typedef cuda::latch<thread_scope_system> latch;
} // namespace std

/* A size that promises that it and both addresses are multiples of `Alignment`. */
template <::std::size_t Alignment> struct aligned_size_t {
    static constexpr ::std::size_t align = Alignment;
    ::std::size_t value;
    __ROSEHIP_HD explicit constexpr aligned_size_t(::std::size_t size) : value(size) {}
    __ROSEHIP_HD constexpr operator ::std::size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

template <class Size> struct __promised : ::std::integral_constant<::std::size_t, 1> {
};
template <::std::size_t Alignment>
struct __promised<aligned_size_t<Alignment>> : ::std::integral_constant<::std::size_t, Alignment> {
};

template <class T> struct __alignment : ::std::integral_constant<::std::size_t, alignof(T)> {
};
template <> struct __alignment<void> : ::std::integral_constant<::std::size_t, 1> {
};

/* Thread `rank` of `count` does its share, in the largest units that the types allow. */
template <class To, class From, class Size>
__ROSEHIP_HD async_contract_fulfillment __copy(::std::size_t rank, ::std::size_t count, To *to, const From *from,
                                               Size size)
{
    constexpr ::std::size_t typed = __alignment<To>::value < __alignment<From>::value ? __alignment<To>::value
                                                                                      : __alignment<From>::value,
                            known = __promised<Size>::value > typed ? __promised<Size>::value : typed,
                            unit = known < 16 ? known : 16;
    ::std::size_t bytes = size, whole = bytes / unit * unit;
    for (::std::size_t at = rank * unit; at < whole; at += count * unit)
        __builtin_memcpy(__builtin_assume_aligned((char *)to + at, unit),
                         __builtin_assume_aligned((const char *)from + at, unit), unit);
    for (::std::size_t at = whole + rank; at < bytes && unit > __promised<Size>::value; at += count)
        ((char *)to)[at] = ((const char *)from)[at];
    return async_contract_fulfillment::none;
}

/* The last argument is a barrier or a pipeline. */
template <class To, class From, class Size, class Waiter>
__ROSEHIP_HD async_contract_fulfillment memcpy_async(To *to, const From *from, Size size, Waiter &)
{
    return __copy(0, 1, to, from, size);
}

template <class Group, class To, class From, class Size, class Waiter>
__ROSEHIP_HD async_contract_fulfillment memcpy_async(const Group &group, To *to, const From *from, Size size, Waiter &)
{
    return __copy(group.thread_rank(), group.size(), to, from, size);
}
} // namespace cuda

#endif
