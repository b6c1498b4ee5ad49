/* How the compiler's time and memory grow with the size of a kernel. See ../README.md. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "toolchain/process.h"
#include "util/file.h"
#include "util/libdevice.h"
#include "util/tree.h"

enum { SIZE = 40, FACTOR = 10, GOAL = 15, MOST_RUNS = 5 };

/* Shorter runs are repeated until they add up to this. */
static const double ENOUGH_SECONDS = 0.3;
/* Less than these, over the fixed costs, is noise. */
static const double LEAST_SECONDS = 0.01, LEAST_MEGABYTES = 2;

static const struct target {
    const char *name, *isa, *form;
} targets[] = {
#ifdef __x86_64__
    {"avx512", "x86-64-v4", "--asm"},
    {"avx2", "x86-64-v3", "--asm"},
#else
    {"cpu", "", "--asm"},
#endif
    {"ptx", "", "--ptx"},
};

struct cost {
    double seconds, megabytes;
    bool has_lane_stacks;
};

static char *scratch, *objects[2], *output, *tool;
static struct rh_words paths;

static void clean_up(void)
{
    rh_scratch_destroy(scratch);
}

static char *scratch_file(const char *name)
{
    return (char *)rh_words_printf(&paths, "%s/%s", scratch, name);
}

/* Finishes the command, and returns what it printed as errors. The usage includes that of the compiler's process. */
static char *run(struct rh_words *command, struct rusage *usage)
{
    struct rh_buffer errors = {0};
    const char *log = scratch_file("log");
    int status = 1;
    pid_t process = rh_process_start(command, output, log);
    if (process > 0)
        wait4(process, &status, 0, usage);
    rh_file_read(log, SIZE_MAX, &errors);
    if (status) {
        fprintf(stderr, "%s failed\n%s", command->items[0], errors.size ? errors.bytes : "");
        exit(EXIT_FAILURE);
    }
    rh_words_finish(command);
    rh_buffer_append(&errors, "", 0);
    return errors.bytes;
}

static void add_repeater(struct rh_words *command, const char *name, int count)
{
    struct rh_buffer text = {0};
    for (int i = 0; i < count; i++)
        rh_buffer_printf(&text, " f(%d)", i);
    rh_words_printf(command, "-D%s(f)=%s", name, text.bytes);
    rh_buffer_finish(&text);
}

static char *build(int size)
{
    struct rh_words command = {0};
    char *object = (char *)rh_words_printf(&paths, "%s/%d.co", scratch, size);
    rh_words_printf(&command, "%s/bin/hipcc", rh_tree_root());
    rh_words_printf(&command, "-DN=%d", size);
    add_repeater(&command, "EACH", size);
    add_repeater(&command, "EACH_TENTH", size / 10);
    RH_WORDS_ADD(&command, "--genco", "-O3", BENCH_FAMILIES, "-o", object);
    free(run(&command, NULL));
    return object;
}

static void list_families(struct rh_words *names)
{
    static const char label[] = "  kernel    ";
    struct rh_words command = {0};
    struct rh_buffer table = {0};
    RH_WORDS_ADD(&command, tool, "inspect", objects[0]);
    free(run(&command, NULL));
    rh_file_read(output, SIZE_MAX, &table);
    for (const char *at = table.bytes; at && (at = strstr(at, label));) {
        at += strlen(label);
        rh_words_printf(names, "%.*s", (int)strcspn(at, "("), at);
    }
    rh_buffer_finish(&table);
}

static struct cost measure(const struct target *target, const char *family, const char *object)
{
    struct cost best = {0};
    double total = 0;
    setenv("ROSEHIP_CPU_ISA", target->isa, 1);
    for (int i = 0; i < MOST_RUNS && total < ENOUGH_SECONDS; i++) {
        struct rh_words command = {0};
        struct rusage usage = {0};
        RH_WORDS_ADD(&command, tool, "inspect", target->form, "--block", "256", object, "--kernel");
        rh_words_printf(&command, "_Z%zu%s", strlen(family), family);
        char *log = run(&command, &usage);
        double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
        if (!i || seconds < best.seconds)
            best = (struct cost){seconds, (double)usage.ru_maxrss / 1024, log && strstr(log, "a stack for each lane")};
        total += seconds;
        free(log);
    }
    return best;
}

static void report(const struct target *target, const char *family, const struct cost fixed[2])
{
    struct cost costs[2];
    for (int i = 0; i < 2; i++) {
        costs[i] = measure(target, family, objects[i]);
        costs[i].seconds = RH_MAX(costs[i].seconds - fixed[i].seconds, LEAST_SECONDS);
        costs[i].megabytes = RH_MAX(costs[i].megabytes - fixed[i].megabytes, LEAST_MEGABYTES);
    }
    double time = costs[1].seconds / costs[0].seconds, memory = costs[1].megabytes / costs[0].megabytes;
    printf("%-20s %-7s %8.0f %8.0f %7.1f %8.0f %8.0f %7.1f%s%s\n", family, target->name, costs[0].seconds * 1e3,
           costs[1].seconds * 1e3, time, costs[0].megabytes, costs[1].megabytes, memory,
           time > GOAL || memory > GOAL ? "  over the goal" : "", costs[1].has_lane_stacks ? "  in lanes mode" : "");
    fflush(stdout);
}

/* `rosehip inspect` would also run NVIDIA's assembler, if that were on PATH or beside libdevice. */
static bool hide_assembler(void)
{
    char *libdevice = rh_find_libdevice(), *link = scratch_file("libdevice.10.bc");
    bool found = libdevice && !symlink(libdevice, link);
    if (found)
        setenv("ROSEHIP_LIBDEVICE", link, 1);
    unsetenv("PATH");
    free(libdevice);
    return found;
}

/* A list that names none of a kind takes all of it. */
static bool is_chosen(const char *name, bool is_target, char **words)
{
    bool names_some = false;
    for (; *words; words++) {
        bool names_target = false;
        for (size_t i = 0; i < RH_COUNT(targets); i++)
            names_target |= !strcmp(*words, targets[i].name);
        if (names_target == is_target && !strncmp(name, *words, strlen(*words)))
            return true;
        names_some |= names_target == is_target;
    }
    return !names_some;
}

int main(int argc, char **argv)
{
    if (argc > 1 && *argv[1] == '-') {
        puts("usage: rosehip-bench-growth [TARGET...] [START OF A FAMILY'S NAME...]");
        return strcmp(argv[1], "--help") != 0;
    }
    if (!(scratch = rh_scratch_create()) || atexit(clean_up))
        return EXIT_FAILURE;
    output = scratch_file("output");
    tool = (char *)rh_words_printf(&paths, "%s/bin/rosehip", rh_tree_root());
    objects[0] = build(SIZE);
    objects[1] = build(SIZE * FACTOR);
    struct rh_words families = {0};
    list_families(&families);
    bool has_libdevice = hide_assembler();
    setenv("ROSEHIP_LOG", "jit", 1);
    printf("%-20s %-7s %8s %8s %7s %8s %8s %7s\n", "family", "target", "ms, N", "ms, 10N", "growth", "MB, N", "MB, 10N",
           "growth");
    for (const struct target *target = targets; target < targets + RH_COUNT(targets); target++) {
        if (!is_chosen(target->name, true, argv + 1))
            continue;
        struct cost fixed[] = {measure(target, "empty", objects[0]), measure(target, "empty", objects[1])};
        printf("%-20s %-7s %8.0f %8.0f %7s %8.0f %8.0f\n", "(fixed costs)", target->name, fixed[0].seconds * 1e3,
               fixed[1].seconds * 1e3, "", fixed[0].megabytes, fixed[1].megabytes);
        for (size_t i = 0; i < families.count; i++) {
            const char *family = families.items[i];
            if (!strcmp(family, "empty") || !is_chosen(family, false, argv + 1))
                continue;
            if (!strcmp(target->name, "ptx") && !has_libdevice && rh_word_matches(family, "maths*"))
                printf("%-20s %-7s skipped: there is no libdevice\n", family, target->name);
            else
                report(target, family, fixed);
        }
    }
    rh_words_finish(&families);
    return EXIT_SUCCESS;
}
