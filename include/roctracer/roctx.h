/* Marks and ranges, which `rosehip trace` shows. Each message is copied. */
#ifndef ROCTX_H_
#define ROCTX_H_

#include <stdint.h>

#define ROCTX_VERSION_MAJOR 4
#define ROCTX_VERSION_MINOR 1

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t roctx_range_id_t;

uint32_t roctx_version_major(void);
uint32_t roctx_version_minor(void);

void roctxMarkA(const char *message);

/* A thread's nested ranges. Both return the range's depth, from 0; a pop without a range returns -1. */
int roctxRangePushA(const char *message);
int roctxRangePop(void);

/* Ranges that may overlap, and that any thread may stop. */
roctx_range_id_t roctxRangeStartA(const char *message);
void roctxRangeStop(roctx_range_id_t id);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#define roctxMark(message) roctxMarkA(message)
#define roctxRangePush(message) roctxRangePushA(message)
#define roctxRangeStart(message) roctxRangeStartA(message)

#endif
