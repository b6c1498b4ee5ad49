/* How many threads the process may keep busy. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/log.h"
#include "util/macros.h"
#include "util/workers.h"

enum { MAX_WORKERS = 4096, LINE_SIZE = 1024 };

/* Reads up to two numbers from a file of a control group; a number that is absent stays as it was. */
static void read_numbers(const char *root, const char *group, const char *name, long long *first, long long *second)
{
    char path[2 * LINE_SIZE], line[LINE_SIZE], *end;
    snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (file && fgets(line, sizeof line, file)) {
        *first = strtoll(line, &end, 10);
        if (second)
            *second = strtoll(end, NULL, 10);
    }
    if (file)
        fclose(file);
}

/* The tightest quota of a group and those above it, in cores. Overwrites `group`. */
static unsigned quota_of(char *group, bool unified, unsigned cores)
{
    for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
        long long quota = 0, period = 0;
        *slash = '\0';
        if (unified) {
            read_numbers("", group, "cpu.max", &quota, &period);
        } else {
            read_numbers("/cpu", group, "cpu.cfs_quota_us", &quota, NULL);
            read_numbers("/cpu", group, "cpu.cfs_period_us", &period, NULL);
        }
        if (quota > 0 && period > 0)
            cores = RH_MIN(cores, rh_divide_up(quota, period));
    }
    return cores;
}

static unsigned allowed_cores(void)
{
    cpu_set_t set[MAX_WORKERS / CPU_SETSIZE];
    unsigned cores = sched_getaffinity(getpid(), sizeof set, set) == 0 ? CPU_COUNT_S(sizeof set, set) : 1;
    char line[LINE_SIZE];
    FILE *file = fopen("/proc/self/cgroup", "re");
    while (file && fgets(line, sizeof line, file)) {
        char *group = strchr(line, '/');
        line[strcspn(line, "\n")] = '\0';
        if (group && (!strncmp(line, "0::", 3) || strstr(line, ":cpu,") || strstr(line, "cpu:")))
            cores = quota_of(group, line[0] == '0', cores);
    }
    if (file)
        fclose(file);
    return RH_MAX(cores, 1);
}

static unsigned workers;

static void count_workers(void)
{
    const char *text = getenv("ROSEHIP_THREADS");
    char *end = NULL;
    long wanted = text && *text ? strtol(text, &end, 10) : 0;
    bool valid = end && !*end && wanted >= 1 && wanted <= MAX_WORKERS;
    workers = valid ? (unsigned)wanted : allowed_cores();
    if (end && !valid)
        rh_log_error("ROSEHIP_THREADS is '%s', not a number from 1 to %d; using %u", text, MAX_WORKERS, workers);
}

unsigned rh_worker_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_workers);
    return workers;
}
