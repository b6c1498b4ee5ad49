/* __ROSEHIP_NATIVE(T, op, a, b, c, otherwise) is an operation of native_ops.h where the device has it, and elsewhere
 * the expression `otherwise`. The two agree, but for which NaN they give. `op` must be a constant. */
#ifndef ROSEHIP_DETAIL_NATIVE_H
#define ROSEHIP_DETAIL_NATIVE_H

#include <hip/detail/native_ops.h>
#include <hip/detail/traits.h>

#ifdef __HIP_DEVICE_COMPILE__
#include <hip/detail/library.h>

extern "C++" {
namespace __rosehip
{
/* Takes or leaves the low bytes. */
template <class To, class From> __ROSEHIP_HD To resize(From from)
{
    To to = To();
    __builtin_memcpy((void *)&to, (const void *)&from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

template <class T, class A, class B, class C> __ROSEHIP_D T native(unsigned op, A a, B b, C c)
{
    return resize<T>(__rh_native(op, resize<unsigned>(a), resize<unsigned>(b), resize<unsigned>(c)));
}
} // namespace __rosehip
}

#define __ROSEHIP_NATIVE(T, op, a, b, c, ...)                                                                          \
    (__rh_has_native(op) ? __rosehip::native<T>(op, a, b, c) : (T)(__VA_ARGS__))
#else
#define __ROSEHIP_NATIVE(T, op, a, b, c, ...) ((T)(__VA_ARGS__))
#endif

#endif
