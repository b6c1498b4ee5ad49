#include "core/jit/notice.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "system/thread.h"
#include "util/log.h"
#include "util/short_name.h"

enum { PATIENCE_SECONDS = 2 };

struct rh_notice {
    sem_t withdrawn;
    atomic_int owners;
    char kernel[];
};

static void release(struct rh_notice *notice)
{
    if (atomic_fetch_sub(&notice->owners, 1) > 1)
        return;
    sem_destroy(&notice->withdrawn);
    free(notice);
}

static void *watch(void *context)
{
    struct rh_notice *notice = context;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    int cause;
    do
        cause = sem_clockwait(&notice->withdrawn, CLOCK_MONOTONIC, &deadline) ? errno : 0;
    while (cause == EINTR);
    if (cause == ETIMEDOUT) {
        char *name = rh_short_name(notice->kernel);
        rh_log_line("compiling", "the kernel %s", name ? name : notice->kernel);
        free(name);
    }
    release(notice);
    return NULL;
}

struct rh_notice *rh_notice_post(const char *kernel)
{
    size_t size = strlen(kernel) + 1;
    struct rh_notice *notice = isatty(STDERR_FILENO) ? malloc(sizeof *notice + size) : NULL;
    if (!notice)
        return NULL;
    sem_init(&notice->withdrawn, 0, 0);
    atomic_init(&notice->owners, 2);
    memcpy(notice->kernel, kernel, size);
    if (!rh_thread_start("rosehip-notice", watch, notice))
        release(notice);
    return notice;
}

void rh_notice_withdraw(struct rh_notice *notice)
{
    if (!notice)
        return;
    sem_post(&notice->withdrawn);
    release(notice);
}
