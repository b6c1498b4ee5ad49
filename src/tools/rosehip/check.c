/* `rosehip check`: runs a program with the checker on. Each process that it starts writes its reports to one folder, so
 * none is lost to a crash, or to a script that hides an exit status. */
#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "check/check.h"
#include "toolchain/process.h"
#include "tools/rosehip/commands.h"
#include "util/file.h"
#include "util/log.h"

static const char usage[] =
    "usage: rosehip check [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Runs a program on the CPU and reports its faults on standard error. Build it with -g to see their lines.\n"
    "The status is the program's if that is not 0, and otherwise 1 if anything was found.\n"
    "  -k, --kinds A,B,...  what to look for; the default is all\n"
    "                       out-of-bounds, use-after-free, misaligned, uninitialized (those four are 'memory'),\n"
    "                       race, barrier-divergence, host-access, leak\n"
    "      --json FILE      also writes the reports there\n"
    "      --shuffle SEED   runs blocks and warps in another order, which that number chooses\n";

enum { STATUS_USAGE = 2, STATUS_NOT_RUN = 127 };

struct options {
    const char *kinds, *json, *seed;
};

struct findings {
    struct rh_buffer json; /* the reports, each after a comma or the opening bracket */
    size_t processes, reports;
};

/* A process writes each report on a line of its own. */
static void add_reports(struct findings *findings, char *text)
{
    for (char *rest = NULL, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (*line == '{' && strrchr(line, '}'))
            rh_buffer_printf(&findings->json, "%s\n%.*s", findings->reports++ ? "," : "",
                             (int)(strrchr(line, '}') + 1 - line), line);
}

static bool collect(const char *folder, struct findings *findings)
{
    DIR *files = opendir(folder);
    bool complete = files;
    rh_buffer_printf(&findings->json, "[");
    for (const struct dirent *file; complete && (file = readdir(files));) {
        const char *ending = strrchr(file->d_name, '.');
        if (!ending || strcmp(ending, ".json") != 0)
            continue;
        struct rh_buffer text = {0};
        char *path = rh_format("%s/%s", folder, file->d_name);
        if ((complete = path && rh_file_read(path, SIZE_MAX, &text)) && text.bytes)
            add_reports(findings, text.bytes);
        findings->processes++;
        free(path);
        rh_buffer_finish(&text);
    }
    if (files)
        closedir(files);
    if (!complete || !rh_buffer_printf(&findings->json, "\n]\n"))
        rh_log_error("cannot read the reports in %s: %s", folder, strerror(errno));
    return complete && !findings->json.failed;
}

static bool write_json(const char *path, const char *text)
{
    if (!path || rh_file_write(path, text, strlen(text), 0666))
        return true;
    rh_log_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

/* Finds out before a long run whether the file can be written. A pipe would show both writes. */
static bool clear_json(const char *path)
{
    struct stat status;
    return !path || (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) ||
           write_json(path, "[\n]\n");
}

static int check(const struct options *options, char **arguments, const char *folder)
{
    if (setenv("ROSEHIP_CHECK", options->kinds, 1) || setenv("ROSEHIP_DEVICE", "cpu", 1) ||
        setenv("ROSEHIP_CHECK_JSON", folder, 1) || (options->seed && setenv("ROSEHIP_SHUFFLE", options->seed, 1)) ||
        !clear_json(options->json))
        return EXIT_FAILURE;
    int status = rh_command_run(arguments);
    if (status < 0)
        return STATUS_NOT_RUN;
    struct findings findings = {0};
    bool complete = collect(folder, &findings) && write_json(options->json, findings.json.bytes);
    rh_buffer_finish(&findings.json);
    if (complete && !findings.reports)
        fputs(findings.processes
                  ? "rosehip: check: no faults found\n"
                  : "rosehip: check: nothing was checked, since the program used no device of Rosehip's\n",
              stderr);
    return status ? status : !complete || findings.reports;
}

static bool is_valid(const struct options *options)
{
    uint32_t kinds;
    if (!options->seed || (*options->seed && !options->seed[strspn(options->seed, "0123456789")]))
        return rh_check_parse(options->kinds, &kinds);
    rh_log_error("the seed '%s' is not a number", options->seed);
    return false;
}

int rh_command_check(int argc, char **argv)
{
    static const struct option known[] = {{"kinds", required_argument, NULL, 'k'},
                                          {"json", required_argument, NULL, 'j'},
                                          {"shuffle", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    const char *inherited = getenv("ROSEHIP_CHECK");
    struct options options = {.kinds = inherited && *inherited && strcmp(inherited, "0") != 0 ? inherited : "all"};
    int option;
    while ((option = getopt_long(argc, argv, "+k:h", known, NULL)) == 'k' || option == 'j' || option == 's')
        *(option == 'k' ? &options.kinds : option == 'j' ? &options.json : &options.seed) = optarg;
    if (option != -1 || optind == argc) {
        fputs(usage, option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_SUCCESS : STATUS_USAGE;
    }
    if (!is_valid(&options))
        return STATUS_USAGE;
    char *scratch = rh_scratch_create(), *folder = scratch ? realpath(scratch, NULL) : NULL;
    if (!folder)
        rh_log_error("cannot make a temporary folder: %s", strerror(errno));
    int status = folder ? check(&options, argv + optind, folder) : EXIT_FAILURE;
    free(folder);
    rh_scratch_destroy(scratch);
    return status;
}
