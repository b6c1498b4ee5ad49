/* `rosehip bisect`: finds the first optional pass with which a program fails. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "toolchain/passes.h"
#include "toolchain/process.h"
#include "tools/rosehip/commands.h"
#include "util/buffer.h"
#include "util/file.h"
#include "util/log.h"

static const char usage[] =
    "usage: rosehip bisect [--timeout SECONDS] -- PROGRAM [ARGUMENT...]\n"
    "Runs a failing program several times, with fewer of the compiler's optional passes, and names the first pass\n"
    "that makes it fail. It fails if its exit status is not 0, or it takes longer than the timeout (30 seconds).\n";

enum { DEFAULT_TIMEOUT = 30, MOST_SHOWN = 10 };

struct search {
    struct rh_words command;
    unsigned timeout;
    char *scratch, *log; /* a folder, and in it the last run's standard error */
    char *never;         /* what ROSEHIP_SKIP named at the start */
    struct rh_pass_part names[RH_PASS_COUNT * RH_MAX_PASS_PARTS];
    size_t count;
};

static volatile sig_atomic_t running, interruption;

static void stop_running(int signal)
{
    if (signal != SIGALRM)
        interruption = signal;
    if (running > 0)
        kill(-running, SIGKILL);
}

/* Every run must read the same input. That of a pipe or a terminal could be read only once, so they all get none. */
static void rewind_input(void)
{
    if ((isatty(STDIN_FILENO) || lseek(STDIN_FILENO, 0, SEEK_SET) < 0) && !freopen("/dev/null", "r", stdin))
        close(STDIN_FILENO);
}

static void end_if_interrupted(const struct search *search)
{
    if (!interruption)
        return;
    rh_scratch_destroy(search->scratch);
    signal(interruption, SIG_DFL);
    raise(interruption);
}

/* Runs the program without the names from `first` up to `end`. */
static bool passes_without(const struct search *search, size_t first, size_t end, const char *log)
{
    struct rh_buffer skipped = {0};
    rh_buffer_printf(&skipped, "%s,", search->never);
    for (size_t i = first; i < end; i++)
        rh_buffer_printf(&skipped, "%s,", search->names[i].name);
    bool ready = !skipped.failed && !setenv("ROSEHIP_SKIP", skipped.bytes, true) && !setenv("ROSEHIP_LOG", log, true);
    rh_buffer_finish(&skipped);
    rewind_input();
    if (!ready || (running = rh_process_start_group(&search->command, "/dev/null", search->log)) < 0) {
        rh_log_error("cannot run %s: %s", search->command.items[0], strerror(errno));
        rh_scratch_destroy(search->scratch);
        exit(2);
    }
    if (interruption)
        stop_running(interruption);
    alarm(search->timeout);
    int status = rh_process_wait(running);
    alarm(0);
    running = 0;
    end_if_interrupted(search);
    return status == 0;
}

static bool passes_with(const struct search *search, size_t count)
{
    bool passed = passes_without(search, count, search->count, "verify");
    printf("with %zu of %zu optional passes: %s\n", count, search->count, passed ? "passes" : "fails");
    return passed;
}

/* Repeats the lines of the last run's standard error that hold some text. */
static void show_lines(const struct search *search, const char *text)
{
    struct rh_buffer log = {0};
    int shown = 0;
    if (rh_file_read(search->log, SIZE_MAX, &log) && log.bytes)
        for (char *rest, *line = strtok_r(log.bytes, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            if (strstr(line, text) && shown++ < MOST_SHOWN)
                printf("  %s\n", line);
    rh_buffer_finish(&log);
}

static void describe(const struct search *search, size_t culprit)
{
    const char *name = search->names[culprit].name;
    char topics[2 * RH_PASS_NAME_SIZE];
    printf("The first pass that breaks it is %s.\n", name);
    snprintf(topics, sizeof topics, "verify,remarks-%s", name);
    passes_without(search, culprit + 1, search->count, topics);
    show_lines(search, "rosehip: ");
    if (passes_without(search, culprit, culprit + 1, "verify"))
        printf("It passes with ROSEHIP_SKIP=%s.\n", name);
}

static bool bisect(const struct search *search)
{
    size_t good = 0, bad = search->count;
    if (passes_with(search, bad)) {
        puts("There is nothing to find: the program passes.");
        return false;
    }
    if (!passes_with(search, good)) {
        puts("No optional pass is to blame: the fault is in the program, the runtime or a required pass.");
        show_lines(search, "rosehip: error: ");
        return false;
    }
    while (bad - good > 1) {
        size_t middle = good + (bad - good) / 2;
        *(passes_with(search, middle) ? &good : &bad) = middle;
    }
    describe(search, good);
    return true;
}

static void list_optional(struct search *search)
{
    for (enum rh_pass pass = 0; pass < RH_PASS_COUNT; pass++)
        if (rh_passes[pass].kind == RH_PASS_KIND_OPTIONAL)
            search->count += rh_pass_parts(pass, search->names + search->count);
}

static bool run(struct search *search, char **arguments)
{
    char *path = rh_process_find(arguments[0]);
    search->never = strdup(rh_skipped_passes());
    search->scratch = path && search->never ? rh_scratch_create() : NULL;
    search->log = search->scratch ? rh_format("%s/log", search->scratch) : NULL;
    if (!search->log)
        rh_log_error("cannot run %s: %s", arguments[0], path ? strerror(errno) : "there is no such program");
    for (size_t i = 0; path && arguments[i]; i++)
        RH_WORDS_ADD(&search->command, i ? arguments[i] : path);
    list_optional(search);
    /* So that every run takes the same variants at the same launches. */
    setenv("ROSEHIP_CACHE_DIR", "", true);
    setenv("ROSEHIP_SPECIALIZE", "wait", false);
    signal(SIGCHLD, SIG_DFL);
    /* The terminal's signals do not reach the program's own group. */
    for (const int *caught = (const int[]){SIGALRM, SIGINT, SIGQUIT, SIGTERM, SIGHUP, 0}; *caught; caught++)
        if (signal(*caught, stop_running) == SIG_IGN && *caught != SIGALRM)
            signal(*caught, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool found = search->log && bisect(search);
    rh_words_finish(&search->command);
    rh_scratch_destroy(search->scratch);
    free(search->never);
    free(search->log);
    free(path);
    return found;
}

int rh_command_bisect(int argc, char **argv)
{
    static const struct option options[] = {{"timeout", required_argument, NULL, 't'}, {0}};
    static struct search search = {.timeout = DEFAULT_TIMEOUT};
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "+", options, NULL)) != -1;) {
        char *end;
        long seconds = option == 't' ? strtol(optarg, &end, 10) : 0;
        if (seconds < 1 || seconds > INT_MAX || *end)
            return rh_command_usage(argv, usage);
        search.timeout = (unsigned)seconds;
    }
    if (optind == argc)
        return rh_command_usage(argv, usage);
    return run(&search, argv + optind) ? EXIT_SUCCESS : EXIT_FAILURE;
}
