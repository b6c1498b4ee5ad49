/* `rosehip check`: runs a program with the checker on. Each process that it starts writes its reports to one folder, so
 * none is lost to a crash, or to a script that hides an exit status. */
#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "check/check.h"
#include "check/options.h"
#include "check/outcome.h"
#include "check/tally.h"
#include "toolchain/process.h"
#include "tools/rosehip/commands.h"
#include "util/file.h"
#include "util/log.h"

static const char usage[] =
    "usage: rosehip check [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Runs a program on the CPU and reports its faults on standard error. Build it with -g to see their lines.\n"
    "The status is the program's if that is not 0, and otherwise 1 if a fault was found.\n"
    "  -k, --kinds A,B,...            what to look for; the default is all\n"
    "                                 out-of-bounds, use-after-free, misaligned, uninitialized (those four are "
    "'memory'),\n"
    "                                 race, lane-race, barrier-divergence, deadlock, host-access, leak\n"
    "      --lane-races note|error    whether exchanges in lockstep fail; by default they do in CUDA, and not in HIP\n"
    "      --kernels PATTERNS         checks only these kernels\n"
    "      --skip-kernels PATTERNS    runs these unchecked\n"
    "      --suppressions FILE        accepts the faults that it names, in lines such as race:my_kernel\n"
    "      --write-suppressions FILE  accepts this run's faults, by adding them to that file\n"
    "      --own PATTERNS             functions and files that are yours, and that reports should lead to\n"
    "      --library PATTERNS         and those that are a library's\n"
    "      --json FILE                also writes the reports there\n"
    "      --sarif FILE               the same in SARIF, for a pull request\n"
    "      --source-root FOLDER       what its paths start from; the default is the git checkout\n"
    "      --shuffle SEED             runs blocks and warps in another order, which that number chooses\n";

enum { STATUS_USAGE = 2, STATUS_NOT_RUN = 127, FIRST_SETTING = 256, MOST_UNUSED = 20 };

/* Options that only set a variable. One with a separator adds to what the variable has. */
static const struct setting {
    const char *option, *variable, *separator;
    bool is_path;
} settings[] = {
    {"lane-races", "ROSEHIP_CHECK_LANE_RACES", NULL, false},
    {"kernels", "ROSEHIP_CHECK_KERNELS", ",", false},
    {"skip-kernels", "ROSEHIP_CHECK_SKIP_KERNELS", ",", false},
    {"suppressions", "ROSEHIP_CHECK_SUPPRESSIONS", ":", true},
    {"write-suppressions", "ROSEHIP_CHECK_WRITE_SUPPRESSIONS", NULL, true},
    {"own", "ROSEHIP_CHECK_OWN", ",", false},
    {"library", "ROSEHIP_CHECK_LIBRARY", ",", false},
    {"source-root", "ROSEHIP_CHECK_SOURCE_ROOT", NULL, true},
};

struct options {
    const char *kinds, *json, *sarif, *seed;
};

struct findings {
    struct rh_buffer json; /* the reports, each after a comma or the opening bracket */
    size_t processes, reports;
    struct rh_check_tally tally;
    bool has_checked_kernel, has_trouble;
};

/* Before the run */

static bool set(const struct setting *setting, const char *value)
{
    const char *old = setting->separator ? getenv(setting->variable) : NULL;
    char *joined = old && *old ? rh_format("%s%s%s", old, setting->separator, value) : strdup(value);
    bool is_set = joined && !setenv(setting->variable, joined, 1);
    free(joined);
    return is_set;
}

/* A test runner starts each program in a folder of its own. */
static bool make_absolute(const struct setting *setting)
{
    char *list = setting->is_path && getenv(setting->variable) ? strdup(getenv(setting->variable)) : NULL;
    bool is_made = !list || !unsetenv(setting->variable);
    for (char *rest = list, *item; is_made && (item = strsep(&rest, setting->separator ? setting->separator : ""));) {
        char *path = *item ? rh_check_absolute(item) : NULL;
        is_made = !*item || (path && set(setting, path));
        free(path);
    }
    free(list);
    return is_made;
}

/* A line of a suppression file that is wrong is found here, once. */
static bool is_valid(const struct options *options)
{
    uint32_t kinds;
    if (options->seed && (!*options->seed || options->seed[strspn(options->seed, "0123456789")])) {
        rh_log_error("the seed '%s' is not a number", options->seed);
        return false;
    }
    for (size_t i = 0; i < RH_COUNT(settings); i++)
        if (!make_absolute(&settings[i]))
            return false;
    return rh_check_parse(options->kinds, &kinds) && rh_check_options_read();
}

static bool write_text(const char *path, const char *text)
{
    if (!path || rh_file_write(path, text, strlen(text), 0666))
        return true;
    rh_log_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

/* Finds out before a long run whether the file can be written. A pipe would show both writes. */
static bool clear(const char *path, const char *text)
{
    struct stat status;
    return !path || (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) ||
           write_text(path, text);
}

/* Names a file in the folder for the processes to add to. */
static bool share(const char *variable, const char *folder, const char *name, const char *text)
{
    char *path = rh_format("%s/%s", folder, name);
    bool is_shared = path && write_text(path, text) && !setenv(variable, path, 1);
    free(path);
    return is_shared;
}

static bool prepare_sarif(const char *path, const char *folder)
{
    struct rh_check_ledger ledger = rh_check_sarif_ledger(path);
    char *empty = ledger.head ? rh_format("%s%s", ledger.head, ledger.tail) : NULL;
    bool is_ready = empty && clear(path, empty) && share("ROSEHIP_CHECK_SARIF", folder, "sarif", empty);
    free(empty);
    free((char *)ledger.head);
    return is_ready;
}

static bool prepare(const struct options *options, const char *folder)
{
    return !setenv("ROSEHIP_CHECK", options->kinds, 1) && !setenv("ROSEHIP_DEVICE", "cpu", 1) &&
           !setenv("ROSEHIP_CHECK_JSON", folder, 1) &&
           (!options->seed || !setenv("ROSEHIP_SHUFFLE", options->seed, 1)) &&
           (!rh_check_options.root || !setenv(RH_CHECK_ROOT_VARIABLE, rh_check_options.root, 1)) &&
           clear(options->json, "[\n]\n") && share(RH_CHECK_TALLY_VARIABLE, folder, "tally", "") &&
           (!options->sarif || prepare_sarif(options->sarif, folder));
}

/* After the run */

static bool read_text(const char *folder, const char *name, struct rh_buffer *text)
{
    char *path = rh_format("%s/%s", folder, name);
    bool is_read = path && rh_file_read(path, SIZE_MAX, text) && rh_buffer_printf(text, "%s", "");
    if (!is_read)
        rh_log_error("cannot read the reports in %s: %s", folder, strerror(errno));
    free(path);
    return is_read;
}

/* A process writes each report on a line of its own. */
static void add_reports(struct findings *findings, char *text)
{
    for (char *rest = NULL, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (*line == '{' && strrchr(line, '}'))
            rh_buffer_printf(&findings->json, "%s\n%.*s", findings->reports++ ? "," : "",
                             (int)(strrchr(line, '}') + 1 - line), line);
}

static bool collect_json(const char *folder, struct findings *findings)
{
    DIR *files = opendir(folder);
    bool complete = files;
    if (!files)
        rh_log_error("cannot read the reports in %s: %s", folder, strerror(errno));
    rh_buffer_printf(&findings->json, "[");
    for (const struct dirent *file; complete && (file = readdir(files));) {
        const char *ending = strrchr(file->d_name, '.');
        if (!ending || strcmp(ending, ".json") != 0)
            continue;
        struct rh_buffer text = {0};
        if ((complete = read_text(folder, file->d_name, &text)))
            add_reports(findings, text.bytes);
        findings->processes++;
        rh_buffer_finish(&text);
    }
    if (files)
        closedir(files);
    return complete && rh_buffer_printf(&findings->json, "\n]\n");
}

static void count_line(struct findings *findings, const char *line)
{
    const struct rh_check_suppressions *list = &rh_check_options.suppressions;
    findings->tally.faults += *line == RH_TALLY_FAULT;
    findings->tally.notes += *line == RH_TALLY_NOTE;
    findings->tally.suppressed += *line == RH_TALLY_SUPPRESSED;
    findings->tally.unchecked += *line == RH_TALLY_UNCHECKED;
    findings->has_checked_kernel |= *line == RH_TALLY_CHECKED;
    findings->has_trouble |= *line == RH_TALLY_TROUBLE;
    for (size_t i = 0; *line == RH_TALLY_USED && line[1] && i < list->count; i++)
        list->entries[i].is_used |= !strcmp(list->entries[i].text, line + 2);
}

static bool collect_tally(const char *folder, struct findings *findings)
{
    const struct rh_check_suppressions *list = &rh_check_options.suppressions;
    struct rh_buffer text = {0};
    bool is_read = read_text(folder, "tally", &text);
    for (char *rest = is_read ? text.bytes : NULL, *line; (line = strsep(&rest, "\n"));)
        count_line(findings, line);
    for (size_t i = 0; i < list->count; i++)
        findings->tally.unused += !list->entries[i].is_used;
    rh_buffer_finish(&text);
    return is_read;
}

static bool copy_sarif(const char *folder, const char *path)
{
    struct rh_buffer text = {0};
    bool is_copied = !path || (read_text(folder, "sarif", &text) && write_text(path, text.bytes));
    rh_buffer_finish(&text);
    return is_copied;
}

static void list_unused(struct rh_buffer *text)
{
    const struct rh_check_suppressions *list = &rh_check_options.suppressions;
    for (size_t i = 0, count = 0; i < list->count && count <= MOST_UNUSED; i++)
        if (!list->entries[i].is_used)
            rh_buffer_printf(text, "    unused: %s\n", count++ < MOST_UNUSED ? list->entries[i].text : "and more");
}

/* Returns whether the run passes. A process with faults has given its own summary. */
static bool conclude(const struct findings *findings)
{
    const struct rh_check_tally *tally = &findings->tally;
    if (rh_check_options.kernels.count && tally->unchecked && !findings->has_checked_kernel) {
        rh_log_error("no kernel was checked, since the filters leave none of the %zu that ran", tally->unchecked);
        return false;
    }
    struct rh_buffer text = {0};
    if (!findings->processes && !findings->has_trouble) {
        rh_buffer_printf(&text, "rosehip: check: nothing was checked, since the program used no device of Rosehip's\n");
    } else if (tally->faults ? findings->processes > 1 || tally->unused : !findings->has_trouble) {
        rh_buffer_printf(&text, "rosehip: check: ");
        if (findings->processes > 1 && (tally->faults || tally->notes || tally->suppressed))
            rh_buffer_printf(&text, "in %zu processes, ", findings->processes);
        rh_check_format_tally(&text, tally);
        rh_buffer_printf(&text, "\n");
        list_unused(&text);
    }
    fputs(text.bytes ? text.bytes : "", stderr);
    rh_buffer_finish(&text);
    return !findings->has_trouble && (!tally->faults || rh_check_options.baseline);
}

static int check(const struct options *options, char **arguments, const char *folder)
{
    if (!prepare(options, folder))
        return EXIT_FAILURE;
    int status = rh_command_run(arguments);
    if (status < 0)
        return STATUS_NOT_RUN;
    struct findings findings = {0};
    bool passes = collect_json(folder, &findings) && write_text(options->json, findings.json.bytes) &&
                  copy_sarif(folder, options->sarif) && collect_tally(folder, &findings) && conclude(&findings);
    rh_buffer_finish(&findings.json);
    return status ? status : !passes;
}

/* Returns what getopt() gave that is no option of ours, or -1 at their end. */
static int read_options(int argc, char **argv, struct options *options)
{
    enum { OTHERS = 5 };
    struct option known[OTHERS + RH_COUNT(settings) + 1] = {{"kinds", required_argument, NULL, 'k'},
                                                            {"json", required_argument, NULL, 'j'},
                                                            {"sarif", required_argument, NULL, 'a'},
                                                            {"shuffle", required_argument, NULL, 's'},
                                                            {"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < RH_COUNT(settings); i++)
        known[OTHERS + i] = (struct option){settings[i].option, required_argument, NULL, FIRST_SETTING + (int)i};
    for (;;) {
        int option = getopt_long(argc, argv, "+k:h", known, NULL);
        if (option == 'k' || option == 's')
            *(option == 'k' ? &options->kinds : &options->seed) = optarg;
        else if (option == 'j' || option == 'a')
            *(option == 'j' ? &options->json : &options->sarif) = optarg;
        else if (option < FIRST_SETTING || !set(&settings[option - FIRST_SETTING], optarg))
            return option;
    }
}

int rh_command_check(int argc, char **argv)
{
    const char *inherited = getenv("ROSEHIP_CHECK");
    struct options options = {.kinds = inherited && *inherited && strcmp(inherited, "0") != 0 ? inherited : "all"};
    int option = read_options(argc, argv, &options);
    if (option != -1 || optind == argc) {
        fputs(usage, option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_SUCCESS : STATUS_USAGE;
    }
    if (!is_valid(&options))
        return STATUS_USAGE;
    if (!options.sarif)
        options.sarif = rh_check_options.sarif;
    char *scratch = rh_scratch_create(), *folder = scratch ? realpath(scratch, NULL) : NULL;
    if (!folder)
        rh_log_error("cannot make a temporary folder: %s", strerror(errno));
    int status = folder ? check(&options, argv + optind, folder) : EXIT_FAILURE;
    free(folder);
    rh_scratch_destroy(scratch);
    return status;
}
