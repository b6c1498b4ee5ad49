/* What Linux says of the processor and the memory. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "util/macros.h"

enum { CGROUP_RESERVE = 256 << 20 };

static struct rh_machine machine;

/* Copies the rest of the first line of a file that has `key`, which starts it if `anchored`. */
static bool read_field(const char *path, const char *key, bool anchored, char *value, size_t size)
{
    FILE *file = fopen(path, "re");
    char line[PATH_MAX];
    const char *found = NULL;
    while (file && !found && fgets(line, sizeof line, file))
        if ((found = strstr(line, key)) && anchored && found != line)
            found = NULL;
    if (found) {
        found += strlen(key);
        found += strspn(found, " \t:");
        snprintf(value, size, "%.*s", (int)strcspn(found, "\n"), found);
    }
    if (file)
        fclose(file);
    return found;
}

static size_t read_number(const char *path, const char *key, size_t unit)
{
    char text[32], *end;
    if (!read_field(path, key, true, text, sizeof text))
        return SIZE_MAX;
    size_t number = strtoull(text, &end, 10);
    return end == text ? SIZE_MAX : number * unit;
}

/* What one core can use. On processors made of several dies, sysconf() gives the sum over all of them. */
static size_t largest_cache(void)
{
    size_t largest = 0;
    for (int index = 0;; index++) {
        char path[64];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        size_t size = read_number(path, "", 1024);
        if (size == SIZE_MAX)
            return largest;
        largest = RH_MAX(largest, size);
    }
}

/* How one version of cgroups names things. */
struct hierarchy {
    const char *key, *mount, *limit;
    const char *held[2]; /* in memory.stat: what cannot be dropped to make room, as cached files can */
};

static const struct hierarchy hierarchies[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", {"anon ", "shmem "}},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", {"total_rss ", "total_shmem "}},
};

static void obey_group(const struct hierarchy *hierarchy, const char *group)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s/%s", hierarchy->mount, group, hierarchy->limit);
    size_t room = read_number(path, "", 1);
    if (room == SIZE_MAX)
        return;
    machine.memory_size = RH_MIN(machine.memory_size, room);
    /* Going past the limit kills the process, which needs some for LLVM, stacks and page tables too. */
    room -= RH_MIN(room / 16, CGROUP_RESERVE);
    snprintf(path, sizeof path, "%s%s/memory.stat", hierarchy->mount, group);
    for (size_t i = 0; i < RH_COUNT(hierarchy->held); i++) {
        size_t held = read_number(path, hierarchy->held[i], 1);
        room -= held == SIZE_MAX ? 0 : RH_MIN(held, room);
    }
    machine.memory_available = RH_MIN(machine.memory_available, room);
}

/* The process's cgroup and its ancestors. */
static void obey_hierarchy(const struct hierarchy *hierarchy)
{
    char group[PATH_MAX / 2];
    if (!read_field("/proc/self/cgroup", hierarchy->key, false, group, sizeof group))
        return;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = 0;
        obey_group(hierarchy, group);
    }
}

static void survey(void)
{
    struct utsname system;
    if (!read_field("/proc/cpuinfo", "model name", true, machine.name, sizeof machine.name))
        snprintf(machine.name, sizeof machine.name, "%s", uname(&system) ? "unknown" : system.machine);
    machine.cache_size = largest_cache();

    machine.memory_size = (size_t)sysconf(_SC_PHYS_PAGES) * rh_page_size();
    machine.memory_available = read_number("/proc/meminfo", "MemAvailable", 1024);
    for (size_t i = 0; i < RH_COUNT(hierarchies); i++)
        obey_hierarchy(&hierarchies[i]);
    machine.memory_available = RH_MIN(machine.memory_available, machine.memory_size) / rh_page_size() * rh_page_size();
}

const struct rh_machine *rh_machine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
    return &machine;
}
