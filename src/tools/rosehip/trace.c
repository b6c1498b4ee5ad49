/* `rosehip trace`: runs a program with a timeline for it to fill. */
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/rosehip/commands.h"
#include "tools/rosehip/spans.h"
#include "tools/rosehip/titles.h"
#include "util/buffer.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/tree.h"

#define CALLS_LIBRARY "lib/rosehip/librosehip-calls.so"

static const char usage[] =
    "usage: rosehip trace [-o FILE] [-p] [--] PROGRAM [ARGUMENT...]\n"
    "Runs a program, and prints the time of each kernel on standard error. The status is the program's.\n"
    "  -o, --output FILE    also writes a timeline of API calls, compiles, kernels and copies, for Perfetto\n"
    "  -p, --paused         records nothing until the program calls hipProfilerStart\n";

enum { STATUS_USAGE = 2, STATUS_NOT_RUN = 127 };

/* Frees the value. */
static bool set_variable(const char *name, char *value)
{
    bool set = value && setenv(name, value, 1) == 0;
    free(value);
    return set;
}

/* LD_PRELOAD cannot quote a space or a colon, so a path that has one is reached through a descriptor. */
static bool preload_calls(void)
{
    char *path = rh_format("%s/" CALLS_LIBRARY, rh_tree_root());
    int library = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (library >= 0 && strpbrk(path, " :")) {
        free(path);
        path = rh_format("/proc/%d/fd/%d", getpid(), library);
    }
    const char *others = getenv("LD_PRELOAD"), *sanitizer = getenv("ASAN_OPTIONS");
    bool set = library >= 0 && path &&
               set_variable("LD_PRELOAD", rh_format("%s%s%s", others ? others : "", others ? ":" : "", path)) &&
               /* AddressSanitizer would refuse to come second, though the library replaces nothing of its. */
               set_variable("ASAN_OPTIONS", rh_format("verify_asan_link_order=0:%s", sanitizer ? sanitizer : ""));
    if (!set)
        rh_log_error("cannot use %s/" CALLS_LIBRARY ": %s", rh_tree_root(), strerror(errno));
    free(path);
    return set;
}

static const struct rh_timeline *create_timeline(void)
{
    int file = rh_shared_file_create(RH_TIMELINE_SIZE);
    void *memory = file < 0 ? MAP_FAILED : mmap(NULL, RH_TIMELINE_SIZE, PROT_READ, MAP_SHARED, file, 0);
    struct rh_shared_file_name name = rh_shared_file_name(file);
    if (memory != MAP_FAILED && set_variable(RH_TIMELINE_VARIABLE, rh_format("%d:%d:%" PRIu64 ":%" PRIu64, name.process,
                                                                             name.descriptor, name.device, name.inode)))
        return memory;
    rh_log_error("cannot make a timeline: %s", strerror(errno));
    return NULL;
}

static bool has_text(const struct rh_stored_span *stored)
{
    const char *end = (const char *)stored + stored->size, *name_end = memchr(stored->text, 0, end - stored->text);
    return name_end && memchr(name_end + 1, 0, end - name_end - 1);
}

/* A stray write of the program's can reach the timeline, so nothing in it is trusted. */
static bool read_spans(const struct rh_timeline *timeline, struct rh_spans *spans)
{
    uint64_t used = timeline->used, size = RH_MIN(used, RH_TIMELINE_SIZE - sizeof *timeline);
    if (size < used)
        rh_log_error("the timeline filled up, and lacks the end of the run");
    spans->items = calloc(size / sizeof **spans->items + 1, sizeof(const struct rh_stored_span *));
    for (uint64_t at = 0; spans->items && size - at > sizeof **spans->items;) {
        const struct rh_stored_span *stored = (const struct rh_stored_span *)((const char *)(timeline + 1) + at);
        if (stored->size <= sizeof *stored || stored->size % 8 || stored->size > size - at)
            break;
        if (stored->kind != RH_SPAN_UNFINISHED && stored->kind < RH_SPAN_KINDS && has_text(stored))
            spans->items[spans->count++] = stored;
        at += stored->size;
    }
    return spans->items != NULL;
}

/* Closes the file. */
static bool write_timeline(struct rh_spans *spans, FILE *file, const char *path)
{
    rh_spans_write(spans, file);
    bool written = !ferror(file);
    if (fclose(file) == 0 && written)
        return true;
    rh_log_error("cannot write %s: %s", path, strerror(errno));
    return false;
}

static int trace(char **arguments, const char *path, bool paused)
{
    const struct rh_timeline *timeline = create_timeline();
    if (!timeline || !preload_calls())
        return EXIT_FAILURE;
    FILE *file = path ? fopen(path, "we") : NULL;
    if (path && !file) {
        rh_log_error("cannot write %s: %s", path, strerror(errno));
        return EXIT_FAILURE;
    }
    struct rh_spans spans = {.origin = rh_clock_now()};
    int status = rh_command_run(arguments);
    bool complete = read_spans(timeline, &spans);
    if (!complete || !rh_spans_apply_pauses(&spans, paused) || !(spans.titles = rh_titles_create(&spans))) {
        rh_log_error("there is no memory to read the timeline");
        complete = false;
        spans.count = 0;
    }
    if (file)
        complete &= write_timeline(&spans, file, path);
    if (status >= 0 && spans.items)
        rh_spans_summarize(&spans, stderr);
    rh_titles_destroy(spans.titles);
    free(spans.items);
    return status < 0 ? STATUS_NOT_RUN : status ? status : !complete;
}

int rh_command_trace(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"paused", no_argument, NULL, 'p'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *path = NULL;
    bool paused = false;
    int option;
    while ((option = getopt_long(argc, argv, "+o:ph", options, NULL)) == 'o' || option == 'p') {
        path = option == 'o' ? optarg : path;
        paused |= option == 'p';
    }
    if (option != -1 || optind == argc) {
        fputs(usage, option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_SUCCESS : STATUS_USAGE;
    }
    return trace(argv + optind, path, paused);
}
