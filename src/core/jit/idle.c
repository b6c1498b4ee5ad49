#include "core/jit/idle.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/cores.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/macros.h"

/* Long enough that the gap between two kernels does not look like a lull. */
enum { MEMORY_NANOSECONDS = 20 * 1000 * 1000 };

/* Of a core: what the runtime's own threads take beside one that is busy. */
static const double slack = 0.15;

/* The fourth field of this file is the number of threads that can run, a slash, and the number of all. */
static long count_runnable(void)
{
    long runnable = 0;
    struct rh_buffer text = {0};
    if (rh_file_read("/proc/loadavg", 256, &text) && strchr(text.bytes, '/')) {
        *strchr(text.bytes, '/') = 0;
        runnable = strtol(strrchr(text.bytes, ' ') ? strrchr(text.bytes, ' ') : text.bytes, NULL, 10);
    }
    rh_buffer_finish(&text);
    return runnable;
}

unsigned rh_idle_cores(struct rh_idle_meter *meter, unsigned compiling)
{
    struct timespec total;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &total);
    uint64_t time = rh_clock_now(), used = (uint64_t)total.tv_sec * 1000000000 + (uint64_t)total.tv_nsec;
    meter->busy = !meter->time ? 1
                               : (meter->busy * MEMORY_NANOSECONDS + (double)(used - meter->used)) /
                                     (double)(MEMORY_NANOSECONDS + time - meter->time);
    meter->time = time;
    meter->used = used;
    double idle = rh_worker_count() - RH_MAX(meter->busy, 1.0) + slack;
    if (idle < 1)
        return 0;
    long others = count_runnable() - 1 - (long)compiling; /* the caller is one */
    return (unsigned)RH_MAX(RH_MIN((long)idle, sysconf(_SC_NPROCESSORS_ONLN) - others), 0);
}
