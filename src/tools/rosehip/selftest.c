/* `rosehip selftest`: runs the checks of tools/selftest, and reports on them. This process never opens a device, so
 * nothing that a device does can end the report. */
#include "tools/rosehip/selftest.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/process.h"
#include "tools/rosehip/commands.h"
#include "tools/selftest/protocol.h"
#include "util/log.h"
#include "util/tree.h"

static const char usage[] =
    "usage: rosehip selftest [--chip CHIP]... [--timeout SECONDS] [CHECK...]\n"
    "       rosehip selftest --list | --devices\n"
    "Runs short checks on device 0, or only those named, and prints a report. The status is 1 if any fails.\n"
    "  --chip CHIP        compile the kernels as this chip. The default is gfx1030, gfx90a and an AMD GPU's own\n"
    "  --timeout SECONDS  the time after which a check counts as hung (30)\n"
    "  --list             list the checks\n"
    "  --devices          print only the report's lines on the devices\n";

enum { DEFAULT_TIMEOUT = 30, MOST_SHOWN = 8, MOST_HANGS = 3 };

static const struct {
    const char *name;
    bool is_for_each_chip;
    const char *summary;
} checks[] = {
#define RH_CHECK(name, ...) {#name, __VA_ARGS__},
#include "tools/selftest/checks.def"
};

struct session {
    bool is_named[RH_COUNT(checks)], has_names;
    const struct rh_chip *chips[RH_MAX_CHIPS];
    bool is_compiled[RH_MAX_CHIPS];
    size_t chip_count;
    unsigned timeout;
    char *scratch;
    int passed, failed, skipped, hangs, left_out;
};

static void add_chip(struct session *session, const struct rh_chip *chip)
{
    for (size_t i = 0; i < session->chip_count; i++)
        if (session->chips[i] == chip)
            return;
    if (chip)
        session->chips[session->chip_count++] = chip;
}

static bool is_step(const char *line)
{
    return !strncmp(line, RH_SELFTEST_STEP, strlen(RH_SELFTEST_STEP));
}

static const char *next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return line + !!*line;
}

static void print_last_step(const char *output)
{
    const char *step = NULL;
    for (const char *line = output; *line; line = next_line(line))
        step = is_step(line) ? line + strlen(RH_SELFTEST_STEP) : step;
    if (step)
        printf(", at: %.*s", (int)strcspn(step, "\n"), step);
}

/* The last of them, since the verdict comes last. */
static void print_messages(const char *output)
{
    int left = 0;
    for (const char *line = output; *line; line = next_line(line))
        left += !is_step(line);
    for (const char *line = output; *line; line = next_line(line))
        if (!is_step(line) && left-- <= MOST_SHOWN && *line != '\n')
            printf("    %.*s\n", (int)strcspn(line, "\n"), line);
}

static bool has_passed(const struct rh_child_result *result)
{
    return result->ending == RH_CHILD_EXITED && !result->number;
}

/* Ends the line that the caller began. */
static void report(struct session *session, const struct rh_child_result *result)
{
    const char *output = result->output.bytes ? result->output.bytes : "";
    bool is_skipped = result->ending == RH_CHILD_EXITED && result->number == RH_SELFTEST_SKIPPED;
    if (has_passed(result) || is_skipped) {
        ++*(is_skipped ? &session->skipped : &session->passed);
        fputs(is_skipped ? "skipped" : "ok", stdout);
    } else {
        session->failed++;
        session->hangs += result->ending == RH_CHILD_HUNG;
        if (result->ending == RH_CHILD_HUNG)
            printf("HUNG for %u s", session->timeout);
        else if (result->ending == RH_CHILD_KILLED)
            printf("CRASHED (%s)", strsignal(result->number));
        else if (result->ending == RH_CHILD_UNSTARTED)
            printf("FAILED to start (%s)", strerror(result->number));
        else if (result->number != RH_SELFTEST_FAILED)
            printf("FAILED with status %d", result->number);
        else
            fputs("FAILED", stdout);
        print_last_step(output);
    }
    putchar('\n');
    print_messages(output);
}

/* LLVM's whole version is the one that its clang prints. */
static void print_compiler(const struct session *session)
{
    struct rh_words command = {0};
    rh_words_printf(&command, "%s/bin/hipcc", rh_tree_root());
    rh_words_add(&command, "--version");
    struct rh_child_result result = rh_selftest_run(&command, session->timeout, session->scratch);
    const char *version = result.output.bytes ? strstr(result.output.bytes, "clang version") : NULL;
    version = version ? version : "no clang runs";
    printf("%.*s\n", (int)strcspn(version, "\n"), version);
    rh_buffer_finish(&result.output);
    rh_words_finish(&command);
}

static bool find_devices(struct session *session)
{
    struct rh_words command = {0};
    rh_words_printf(&command, "%s/bin/rosehip", rh_tree_root());
    RH_WORDS_ADD(&command, "selftest", "--devices");
    struct rh_child_result result = rh_selftest_run(&command, session->timeout, session->scratch);
    const char *output = result.output.bytes ? result.output.bytes : "";
    if (has_passed(&result)) {
        fputs(output, stdout);
    } else {
        fputs("finding the devices: ", stdout);
        report(session, &result);
    }
    if (!session->chip_count) {
        add_chip(session, rh_selftest_own_chip(output));
        add_chip(session, rh_chip_named("gfx1030"));
        add_chip(session, rh_chip_named("gfx90a"));
    }
    rh_buffer_finish(&result.output);
    rh_words_finish(&command);
    return !session->failed;
}

static bool run_as(struct session *session, const char *name, const struct rh_chip *chip)
{
    if (session->hangs >= MOST_HANGS) {
        session->left_out++;
        return false;
    }
    struct rh_words command = {0};
    rh_words_printf(&command, "%s/" RH_SELFTEST_PROGRAM, rh_tree_root());
    rh_words_add(&command, name);
    rh_words_printf(&command, "%s/%s.co", session->scratch, chip->name);
    command.failed |= setenv("ROSEHIP_CHIP", chip->name, true) != 0;
    printf("%-12s as %-8s ", name, chip->name);
    fflush(stdout);
    struct rh_child_result result = rh_selftest_run(&command, session->timeout, session->scratch);
    report(session, &result);
    rh_buffer_finish(&result.output);
    rh_words_finish(&command);
    return has_passed(&result);
}

static bool is_wanted(const struct session *session, size_t check, size_t chip)
{
    return (!session->has_names || session->is_named[check]) && (!chip || checks[check].is_for_each_chip);
}

static void run_checks(struct session *session)
{
    /* So that each launch runs optimised code, however long the compiler takes. */
    setenv("ROSEHIP_SPECIALIZE", "wait", false);
    for (size_t chip = 0; chip < session->chip_count; chip++)
        for (size_t check = 0; check < RH_COUNT(checks); check++)
            if (is_wanted(session, check, chip)) {
                session->is_compiled[chip] = run_as(session, RH_SELFTEST_COMPILE, session->chips[chip]);
                break;
            }
    for (size_t check = 0; check < RH_COUNT(checks); check++)
        for (size_t chip = 0; chip < session->chip_count; chip++) {
            if (is_wanted(session, check, chip) && session->is_compiled[chip])
                run_as(session, checks[check].name, session->chips[chip]);
            else
                session->left_out += is_wanted(session, check, chip);
        }
}

static int run(struct session *session)
{
    if (!(session->scratch = rh_scratch_create())) {
        rh_log_error("cannot make a temporary folder: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    rh_selftest_print_system();
    print_compiler(session);
    if (find_devices(session)) {
        fputs("device 0 answers as", stdout);
        for (size_t i = 0; i < session->chip_count; i++)
            printf("%s %s (%u lanes)", i ? "," : "", session->chips[i]->name, session->chips[i]->warp_size);
        fputs("\n\n", stdout);
        run_checks(session);
    }
    printf("\n%d passed, %d failed, %d skipped", session->passed, session->failed, session->skipped);
    if (session->left_out)
        printf(", %d not run%s", session->left_out, session->hangs >= MOST_HANGS ? " after so many hangs" : "");
    putchar('\n');
    rh_scratch_destroy(session->scratch);
    return session->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool take_option(struct session *session, int option, const char *value)
{
    if (option == 'c') {
        const struct rh_chip *chip = rh_chip_named(value);
        if (!chip)
            rh_log_error("there is no chip '%s': the chips are " RH_CHIPS_IN_WORDS, value);
        add_chip(session, chip);
        return chip;
    }
    char *end;
    long seconds = option == 't' ? strtol(value, &end, 10) : 0;
    session->timeout = (unsigned)seconds;
    return seconds >= 1 && seconds <= INT_MAX && !*end;
}

static bool take_name(struct session *session, const char *name)
{
    for (size_t i = 0; i < RH_COUNT(checks); i++)
        if (!strcmp(name, checks[i].name))
            return session->has_names = session->is_named[i] = true;
    rh_log_error("there is no check '%s'", name);
    return false;
}

int rh_command_selftest(int argc, char **argv)
{
    static const struct option options[] = {
        {"chip", required_argument, NULL, 'c'}, {"timeout", required_argument, NULL, 't'}, {0}};
    struct session session = {.timeout = DEFAULT_TIMEOUT};
    if (argc == 2 && !strcmp(argv[1], "--devices"))
        return rh_selftest_print_devices();
    if (argc == 2 && !strcmp(argv[1], "--list")) {
        for (size_t i = 0; i < RH_COUNT(checks); i++)
            printf("%-13s%s\n", checks[i].name, checks[i].summary);
        return EXIT_SUCCESS;
    }
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (!take_option(&session, option, optarg))
            return rh_command_usage(argv, usage);
    for (int i = optind; i < argc; i++)
        if (!take_name(&session, argv[i]))
            return rh_command_usage(argv, usage);
    return run(&session);
}
