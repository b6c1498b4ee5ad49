/* Runs random kernels on the default device, and compares what they store with an interpreter's answer. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "run.h"

static const char usage[] = "usage: fuzz [COUNT [FIRST-SEED]]  run COUNT kernels; each failure leaves fuzz_SEED.hip\n"
                            "       fuzz --print SEED          print one kernel\n"
                            "       fuzz --reduce SEED         shrink a failing kernel into fuzz_SEED_reduced.hip\n";

/* Kernels in one call of hipcc, most of whose time would otherwise go on headers. */
enum { BATCH = 50, QUICK_ROUND = 16 };

static struct program programs[BATCH];
static struct verdict verdicts[BATCH];

static void report(const struct program *program, const char *suffix, const struct verdict *verdict)
{
    char path[100];
    snprintf(path, sizeof path, "%.48s%s.hip", program->name, suffix);
    write_source(path, program, 1);
    printf("seed %" PRIu64 " FAILED: %s (%s)\n", program->seed, verdict->reason, path);
}

static int run_seeds(uint64_t first, uint64_t count)
{
    uint64_t failures = 0;
    for (uint64_t done = 0; done < count; done += BATCH) {
        int size = count - done < BATCH ? (int)(count - done) : BATCH;
        for (int k = 0; k < size; k++)
            program_generate(first + done + k, &programs[k]);
        run_programs(programs, size, false, verdicts);
        for (int k = 0; k < size; k++) {
            if (verdicts[k].failed)
                report(&programs[k], "", &verdicts[k]);
            failures += verdicts[k].failed;
            program_finish(&programs[k]);
        }
        printf("%" PRIu64 " of %" PRIu64 " kernels run, %" PRIu64 " failed\n", done + size, count, failures);
    }
    return failures != 0;
}

/* Lists the statements still in the program at one depth of nesting. */
static int list_statements(const struct program *program, const struct statement *s, int depth, int *ids, int count)
{
    for (; s; s = s->next) {
        if (program->removed[s->id])
            continue;
        if (depth == 0)
            ids[count++] = s->id;
        for (int k = 0; k < MAX_BODIES && depth > 0; k++)
            count = list_statements(program, s->bodies[k], depth - 1, ids, count);
    }
    return count;
}

/* Runs the variants that lack ids[k] or, if `cumulative`, all of ids[0] to ids[k]. */
static void try_removals(const struct program *program, const int *ids, int count, bool cumulative)
{
    for (int k = 0; k < count; k++) {
        programs[k] = cumulative && k > 0 ? programs[k - 1] : *program;
        programs[k].removed[ids[k]] = true;
        snprintf(programs[k].name, sizeof programs[k].name, "variant_%d", k);
    }
    run_programs(programs, count, true, verdicts);
}

/* Removes as many of the statements as leave the program failing, and returns whether there were any. */
static bool remove_some(struct program *program, int *ids, int count, struct verdict *verdict)
{
    int spare = 0;
    try_removals(program, ids, count, false);
    for (int k = 0; k < count; k++)
        if (verdicts[k].failed)
            ids[spare++] = ids[k];
    if (spare > 1)
        try_removals(program, ids, spare, true);
    for (int k = (spare > 1 ? spare : count) - 1; k >= 0; k--)
        if (verdicts[k].failed) {
            memcpy(program->removed, programs[k].removed, sizeof program->removed);
            *verdict = verdicts[k];
            return true;
        }
    return false;
}

/* Outer statements first, since each takes all within it along. */
static bool reduce_once(struct program *program, struct verdict *verdict)
{
    bool changed = false;
    for (int depth = 0, count = 1; count > 0; depth++) {
        int ids[MAX_STATEMENTS];
        count = 0;
        for (int k = program->function_count - 1; k >= 0; k--)
            count = list_statements(program, program->functions[k].body, depth, ids, count);
        for (int at = 0; at < count; at += BATCH)
            changed |= remove_some(program, ids + at, count - at < BATCH ? count - at : BATCH, verdict);
    }
    return changed;
}

static int reduce(struct program *program)
{
    struct verdict verdict;
    run_programs(program, 1, false, &verdict);
    if (!verdict.failed) {
        printf("seed %" PRIu64 " passes\n", program->seed);
        return 0;
    }
    for (bool changed = true; changed;) {
        changed = reduce_once(program, &verdict);
        report(program, "_reduced", &verdict);
    }
    return 1;
}

static uint64_t parse_number(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end) {
        fputs(usage, stderr);
        exit(2);
    }
    return number;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 3 && (!strcmp(argv[1], "--print") || !strcmp(argv[1], "--reduce"))) {
        static struct program program;
        int status = 0;
        program_generate(parse_number(argv[2]), &program);
        if (!strcmp(argv[1], "--print"))
            write_source("/dev/stdout", &program, 1);
        else
            status = reduce(&program);
        program_finish(&program);
        return status;
    }
    uint64_t count = argc > 1 ? parse_number(argv[1]) : QUICK_ROUND;
    if (argc > 3 || count == 0) {
        fputs(usage, stderr);
        return 2;
    }
    return run_seeds(argc > 2 ? parse_number(argv[2]) : 1, count);
}
