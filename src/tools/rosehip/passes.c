/* `rosehip passes`: lists the names that ROSEHIP_SKIP and ROSEHIP_LOG take. */
#include "toolchain/passes.h"

#include <stdio.h>

#include "tools/rosehip/commands.h"

static const char usage[] = "usage: rosehip passes\n"
                            "Lists the compiler's passes. Those with a slash are LLVM's, within the pass above.\n";

int rh_command_passes(int argc, char **argv)
{
    static const char *const kinds[] = {
        [RH_PASS_KIND_REQUIRED] = "required", [RH_PASS_KIND_OPTIONAL] = "optional", [RH_PASS_KIND_STAGE] = "stage"};
    if (argc != 1)
        return rh_command_usage(argv, usage);
    for (enum rh_pass pass = 0; pass < RH_PASS_COUNT; pass++) {
        struct rh_pass_part parts[RH_MAX_PASS_PARTS];
        size_t count = rh_pass_parts(pass, parts);
        printf("%-24s %-9s %s\n", parts[0].name, kinds[rh_passes[pass].kind], rh_passes[pass].summary);
        for (size_t i = 1; i < count; i++)
            printf("  %s\n", parts[i].name);
    }
    return 0;
}
