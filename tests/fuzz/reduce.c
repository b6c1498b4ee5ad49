/* Shrinks a failing program by removing statements, many candidates to a call of hipcc. */
#include <string.h>

#include "run.h"

enum { MAX_DEPTH = 10 };

static struct program programs[BATCH];
static struct verdict verdicts[BATCH];
static struct patience patience;

/* Lists the statements still in the program at one depth of nesting. */
static int list_statements(const struct program *program, const struct statement *s, int depth, int *ids, int count)
{
    for (; s; s = s->next) {
        if (program->removed[s->id])
            continue;
        if (depth == 0 && !s->fixed)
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
    run_programs(programs, count, patience, verdicts);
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
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        int ids[MAX_STATEMENTS], count = 0;
        for (int k = program->function_count - 1; k >= 0; k--)
            count = list_statements(program, program->functions[k].body, depth, ids, count);
        for (int at = 0; at < count; at += BATCH)
            changed |= remove_some(program, ids + at, count - at < BATCH ? count - at : BATCH, verdict);
    }
    return changed;
}

bool reduce(struct program *program, int seconds)
{
    struct verdict verdict;
    patience = (struct patience){.seconds = seconds, .quiet = false};
    run_programs(program, 1, patience, &verdict);
    patience.quiet = true;
    for (bool changed = verdict.failed; changed;) {
        changed = reduce_once(program, &verdict);
        report_failure(program, "_reduced", &verdict);
    }
    return verdict.failed;
}
