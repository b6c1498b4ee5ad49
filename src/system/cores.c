#include "system/cores.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/log.h"
#include "util/macros.h"

enum { LINE_SIZE = 1024 };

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

static cpu_set_t mask[RH_MAX_WORKERS / CPU_SETSIZE];

/* An OpenMP runtime may bind the first thread to one core as it is loaded, which can be before this. Then its list of
 * places says what the process was given. */
static void add_openmp_places(void)
{
    int (*count_places)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "omp_get_num_places");
    int (*count_cores)(int) = (int (*)(int))dlsym(RTLD_DEFAULT, "omp_get_place_num_procs");
    void (*list_cores)(int, int *) = (void (*)(int, int *))dlsym(RTLD_DEFAULT, "omp_get_place_proc_ids");
    for (int place = 0; count_places && count_cores && list_cores && place < count_places(); place++) {
        int cores[RH_MAX_WORKERS], count = count_cores(place) <= RH_MAX_WORKERS ? count_cores(place) : 0;
        if (count)
            list_cores(place, cores);
        for (int i = 0; i < count; i++)
            CPU_SET_S((size_t)cores[i], sizeof mask, mask);
    }
}

/* As the library is loaded, and so before the program can pin its first thread. */
__attribute__((constructor)) static void read_mask(void)
{
    sched_getaffinity(getpid(), sizeof mask, mask);
}

/* A first thread that has since been given several cores stands for the process. On one, it is only pinned. */
static void complete_mask(void)
{
    cpu_set_t now[RH_COUNT(mask)] = {0};
    sched_getaffinity(getpid(), sizeof now, now);
    if (CPU_COUNT_S(sizeof now, now) > 1)
        CPU_ZERO_S(sizeof mask, mask);
    CPU_OR_S(sizeof mask, mask, mask, now);
    if (getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY"))
        add_openmp_places();
}

static unsigned allowed_cores(void)
{
    unsigned cores = CPU_COUNT_S(sizeof mask, mask);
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
    complete_mask();
    const char *text = getenv("ROSEHIP_THREADS");
    char *end = NULL;
    long wanted = text && *text ? strtol(text, &end, 10) : 0;
    bool valid = end && !*end && wanted >= 1 && wanted <= RH_MAX_WORKERS;
    workers = valid ? (unsigned)wanted : allowed_cores();
    if (end && !valid)
        rh_log_error("ROSEHIP_THREADS is '%s', not a number from 1 to %d; using %u", text, RH_MAX_WORKERS, workers);
}

unsigned rh_worker_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_workers);
    return workers;
}

const cpu_set_t *rh_cores_mask(size_t *size)
{
    rh_worker_count();
    *size = sizeof mask;
    return mask;
}

static bool take_current(struct rh_busy_cores *busy)
{
    unsigned core = (unsigned)sched_getcpu();
    uint64_t bit = UINT64_C(1) << core % 64;
    return core >= CPU_SETSIZE || !(atomic_fetch_or(&busy->words[core / 64], bit) & bit);
}

/* On a busy machine Linux wakes a thread beside its waker, and takes milliseconds to notice that a core is idle. */
void rh_cores_take_own(struct rh_busy_cores *busy)
{
    cpu_set_t allowed;
    if (take_current(busy) || sched_getaffinity(0, sizeof allowed, &allowed))
        return;
    cpu_set_t idle = allowed;
    for (unsigned word = 0; word < RH_COUNT(busy->words); word++)
        for (uint64_t left = busy->words[word]; left; left &= left - 1)
            CPU_CLR(64 * word + (unsigned)__builtin_ctzll(left), &idle);
    if (!CPU_COUNT(&idle) || sched_setaffinity(0, sizeof idle, &idle))
        return;
    take_current(busy);
    sched_setaffinity(0, sizeof allowed, &allowed);
}
