/* rosehip: looks at the devices, the cache and compiled programs. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "tools/rosehip/commands.h"
#include "util/macros.h"

enum { STATUS_USAGE = 2 };

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"info", "list the devices, and say why one is missing", rh_command_info},
    {"selftest", "run short checks on the device, and print a report for a bug", rh_command_selftest},
    {"check", "run a program on the CPU, and report its memory faults and races", rh_command_check},
    {"cache", "show the cache of compiled kernels, or empty it", rh_command_cache},
    {"inspect", "list a program's kernels and variables, or print their IR, assembly or PTX", rh_command_inspect},
    {"trace", "run a program, write its timeline, and print the time of each kernel", rh_command_trace},
    {"passes", "list the passes of the compiler", rh_command_passes},
    {"bisect", "find the first pass with which a program fails", rh_command_bisect},
};

static bool asks_for_help(const char *argument)
{
    return argument && (!strcmp(argument, "--help") || !strcmp(argument, "-h"));
}

int rh_command_usage(char **argv, const char *usage)
{
    fputs(usage, asks_for_help(argv[1]) ? stdout : stderr);
    return asks_for_help(argv[1]) ? 0 : STATUS_USAGE;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (!strcmp(name, "--version"))
        return puts("Rosehip " RH_VERSION) < 0;
    for (size_t i = 0; i < RH_COUNT(commands); i++)
        if (!strcmp(name, commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    if (*name && !asks_for_help(name))
        fprintf(stderr, "rosehip: there is no command '%s'\n", name);
    int status = rh_command_usage(argv, "usage: rosehip COMMAND [--help | ARGUMENT...]\n       rosehip --version\n\n");
    for (size_t i = 0; i < RH_COUNT(commands); i++)
        fprintf(status ? stderr : stdout, "  %-10s%s\n", commands[i].name, commands[i].summary);
    return status;
}
