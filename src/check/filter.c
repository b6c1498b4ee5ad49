#include "check/filter.h"

#include <stdlib.h>

#include "check/options.h"
#include "check/run.h"
#include "util/demangle.h"
#include "util/short_name.h"

static bool is_named(const struct rh_words *patterns, const char *mangled, const char *plain)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (rh_kernel_name_matches(patterns->items[i], plain) || !strcmp(patterns->items[i], mangled))
            return true;
    return false;
}

bool rh_check_covers(const char *kernel)
{
    const struct rh_words *wanted = &rh_check_options.kernels, *skipped = &rh_check_options.skipped;
    char *plain = wanted->count || skipped->count ? rh_demangle(kernel) : NULL;
    bool covers = !plain || ((!wanted->count || is_named(wanted, kernel, plain)) && !is_named(skipped, kernel, plain));
    free(plain);
    return covers;
}

static void take_as_written(struct rh_check_region *region)
{
    if (region->marks)
        region->written = region->size;
}

/* The kernel may follow pointers to any allocation, and nothing tells which it writes. */
struct rh_check_run *rh_check_watcher_of(struct rh_check_run *run)
{
    if (!run || !run->command.kernel->is_unchecked)
        return run;
    if (rh_check_kinds & RH_CHECKS(UNINITIALIZED))
        rh_check_each_live(take_as_written);
    return NULL;
}

uint64_t rh_check_unchecked_malloc(const void *services, uint64_t size)
{
    uint64_t address = rh_check_malloc(NULL, 0, 0, services, size);
    if (address)
        take_as_written(rh_check_region_find(address));
    return address;
}

void rh_check_unchecked_free(const void *services, uint64_t address)
{
    rh_check_free(NULL, 0, 0, services, address);
}
