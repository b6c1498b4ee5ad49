/* What Linux says of the processor and the memory. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "util/macros.h"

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

/* The least of the limits on the process's cgroup and its ancestors, in one hierarchy. */
static size_t cgroup_limit(const char *key, const char *mount, const char *file)
{
    char group[PATH_MAX / 2], path[PATH_MAX];
    size_t limit = SIZE_MAX;
    if (!read_field("/proc/self/cgroup", key, false, group, sizeof group))
        return limit;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = 0;
        snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
        size_t own = read_number(path, "", 1);
        limit = RH_MIN(limit, own);
    }
    return limit;
}

static void survey(void)
{
    struct utsname system;
    if (!read_field("/proc/cpuinfo", "model name", true, machine.name, sizeof machine.name))
        snprintf(machine.name, sizeof machine.name, "%s", uname(&system) ? "unknown" : system.machine);
    machine.cache_size = largest_cache();

    size_t unified = cgroup_limit("0::", "/sys/fs/cgroup", "memory.max");
    size_t legacy = cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * rh_page_size();
    size_t available = read_number("/proc/meminfo", "MemAvailable", 1024);
    machine.memory_size = RH_MIN(installed, RH_MIN(unified, legacy));
    machine.memory_available = RH_MIN(available, machine.memory_size) / rh_page_size() * rh_page_size();
}

const struct rh_machine *rh_machine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
    return &machine;
}
