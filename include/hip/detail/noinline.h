/* __noinline__ for a host compiler, to which it is no keyword. It is also the name of an attribute, which the C and C++
 * libraries use, so the macro has to be harmless inside __attribute__((...)) and after [[__gnu__:: as well. */
#ifndef ROSEHIP_DETAIL_NOINLINE_H
#define ROSEHIP_DETAIL_NOINLINE_H

#ifdef __cplusplus
extern "C++" {
#include <cstddef> /* tells which library this is; libc++ asks __has_attribute(__noinline__) here, and never again */
}
#endif

#ifndef __noinline__
#if defined(__GLIBCXX__) && __cplusplus >= 201703L
/* In those places this is an unknown attribute, whose argument is the enumerator. */
enum { __noinline__ };
#define __noinline__ __attribute__((__noinline__))
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-attributes"
#elif __GNUC__ >= 12
#pragma GCC diagnostic ignored_attributes "gnu::attribute"
#else
#pragma GCC diagnostic ignored "-Wattributes"
#endif
#else
#define __noinline__
#endif
#endif

#endif
