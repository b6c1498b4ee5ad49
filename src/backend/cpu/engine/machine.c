/* What the engine knows of the machine and of the user's wishes, without LLVM. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "backend/cpu/engine/engine.h"
#include "backend/cpu/engine/shuffle.h"
#include "check/check.h"
#include "util/log.h"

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

unsigned rh_engine_workers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_workers);
    return workers;
}

/* Whether a variable has its `other` value rather than its usual one. */
static bool choose(const char *name, const char *usual, const char *other)
{
    const char *text = getenv(name);
    if (text && *text && strcmp(text, usual) != 0 && strcmp(text, other) != 0)
        rh_log_error("%s is '%s', not %s or %s; using %s", name, text, usual, other, usual);
    return text && !strcmp(text, other);
}

static bool is_traced(void)
{
    static const char label[] = "TracerPid:";
    char line[LINE_SIZE];
    bool traced = false;
    FILE *file = fopen("/proc/self/status", "re");
    while (file && fgets(line, sizeof line, file))
        traced |= !strncmp(line, label, strlen(label)) && strtol(line + strlen(label), NULL, 10);
    if (file)
        fclose(file);
    return traced;
}

/* A debug build runs at full speed until it is under a debugger. */
static void choose_mode(struct rh_target *target)
{
    const char *mode = getenv("ROSEHIP_CPU_MODE");
    if (!mode || !*mode)
        target->debugging = is_traced() ? RH_DEBUG_UNOPTIMISED : RH_DEBUG_NONE;
    else if (!strcmp(mode, "debug"))
        target->debugging = RH_DEBUG_ALL;
    else if (!strcmp(mode, "lanes"))
        target->lane_mode = true;
    else if (strcmp(mode, "vector") != 0)
        rh_log_error("ROSEHIP_CPU_MODE is '%s', not vector, lanes or debug; using vector", mode);
}

void rh_engine_target(struct rh_target *target)
{
    const char *isa = getenv("ROSEHIP_CPU_ISA");
    *target = (struct rh_target){.kind = RH_TARGET_CPU, .warp_size = choose("ROSEHIP_WARP_SIZE", "32", "64") ? 64 : 32};
    choose_mode(target);
    target->checks = rh_check_kinds | (rh_shuffle_is_on() ? RH_CHECKS_SHUFFLE : 0);
    if (rh_check_kinds) /* the checker needs variables in registers and calls inlined */
        target->debugging = RH_DEBUG_NONE;
    snprintf(target->processor, sizeof target->processor, "%s", isa ? isa : "");
}

static char identity[256];

static void identify(void)
{
    int length = snprintf(identity, sizeof identity, "%lx %lx", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#if defined(__x86_64__)
    /* The vendor, the model, and the features. Leaf 1's ebx, which names the core, is left out. */
    static const unsigned leaves[][2] = {{0, 0}, {1, 0}, {7, 0}, {7, 1}, {0xd, 0}, {0x80000001, 0}};
    for (size_t i = 0; i < RH_COUNT(leaves); i++) {
        unsigned a = 0, b = 0, c = 0, d = 0;
        __get_cpuid_count(leaves[i][0], leaves[i][1], &a, &b, &c, &d);
        length +=
            snprintf(identity + length, sizeof identity - length, " %x.%x.%x.%x", a, leaves[i][0] == 1 ? 0 : b, c, d);
    }
#else
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", "re");
    if (file && !fgets(identity + length, (int)sizeof identity - length, file))
        identity[length] = '\0';
    if (file)
        fclose(file);
#endif
}

const char *rh_engine_processor_identity(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify);
    return identity;
}
