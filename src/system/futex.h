/* Sleeps on a word, and wakes those who do. The word may be in memory that processes share. */
#ifndef RH_SYSTEM_FUTEX_H
#define RH_SYSTEM_FUTEX_H

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Returns at once unless the word has that value, and may return for no reason. Returns false after a second. */
static inline bool rh_futex_wait(_Atomic uint32_t *word, uint32_t value)
{
    return !syscall(SYS_futex, word, FUTEX_WAIT, value, &(struct timespec){.tv_sec = 1}, NULL, 0) || errno != ETIMEDOUT;
}

static inline void rh_futex_wake(_Atomic uint32_t *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE, count, NULL, NULL, 0);
}

#endif
