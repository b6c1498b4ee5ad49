/* Small helpers that every layer uses. */
#ifndef RH_UTIL_MACROS_H
#define RH_UTIL_MACROS_H

#include <stdint.h>

#define RH_CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define RH_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RH_MAX(a, b) ((a) > (b) ? (a) : (b))
#define RH_EXPORT __attribute__((visibility("default")))
#define RH_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

/* `alignment` is a power of two. */
static inline uint64_t rh_align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t rh_divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

#endif
