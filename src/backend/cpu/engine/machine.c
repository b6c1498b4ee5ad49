/* What the engine knows of the machine and of the user's wishes, without LLVM. */
#include <pthread.h>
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

enum { LINE_SIZE = 1024 };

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
    *target = (struct rh_target){.kind = RH_TARGET_CPU};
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
