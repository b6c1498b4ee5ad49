#include <stdio.h>
#include <string.h>

#include "toolchain/cache.h"
#include "tools/rosehip/commands.h"
#include "util/log.h"

#define MIB (1024.0 * 1024.0)

int rh_command_cache(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && strcmp(argv[1], "clear") != 0))
        return rh_command_usage(argv,
                                "usage: rosehip cache [clear]\n"
                                "Shows the cache of compiled kernels, or empties it. ROSEHIP_CACHE_DIR moves it.\n");
    bool cleared = argc == 1 || rh_cache_clear();
    struct rh_cache_status status = rh_cache_inspect();
    printf("folder:  %s\n", status.folder ? status.folder : "none");
    if (status.problem)
        printf("unused:  %s\n", status.problem);
    else
        printf("entries: %zu\nsize:    %.1f MiB of %.0f MiB\n", status.entries, (double)status.bytes / MIB,
               RH_CACHE_LIMIT / MIB);
    if (!cleared)
        rh_log_error("the cache could not be emptied");
    return !cleared;
}
