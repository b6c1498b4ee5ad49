/* Runs random kernels on the default device, and compares what they store with an interpreter's answer. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run.h"

static const char usage[] =
    "usage: fuzz [OPTION...] [COUNT [FIRST-SEED]]  run COUNT kernels; each failure leaves fuzz_SEED.hip\n"
    "       fuzz [OPTION...] --print SEED          print one kernel\n"
    "       fuzz [OPTION...] --reduce SEED         shrink a failing kernel into fuzz_SEED_reduced.hip\n"
    "  --jobs N           run N batches of kernels at a time\n"
    "  --timeout SECONDS  fail a kernel that takes longer (30); the largest kernels get up to 20 times that\n"
    "  --with FEATURE     pass over the seeds that lack it; `cuda` is given to every seed\n"
    "  --without FEATURE  pass over those that have it\n"
    "  --broad            make every seed give a broad kernel\n"
    "FUZZ_HIPCC and FUZZ_NVCC name other compilers than those of the fuzzer's build. The features are:\n ";

enum { QUICK_ROUND = 150, USUAL_SECONDS = 30, MOST_JOBS = 1024, MOST_MISSES = 10000000 };

struct options {
    enum { RUN, PRINT, REDUCE } action;
    uint64_t count, first;
    int jobs, seconds;
    uint32_t with, without;
    bool broad;
};

/* Shared by the jobs. */
struct tally {
    _Atomic uint64_t taken, agreed, failed, skipped;
    _Atomic uint64_t having[FEATURE_COUNT]; /* of the kernels that were run */
    uint64_t seeds[];
};

static _Noreturn void explain_usage(void)
{
    fputs(usage, stderr);
    for (int k = 0; k < FEATURE_COUNT; k++)
        fprintf(stderr, " %s%s", feature_name(k), k + 1 == FEATURE_COUNT ? "\n" : k % 7 == 6 ? "\n " : "");
    exit(2);
}

static uint32_t features_for(const struct options *options, uint64_t seed)
{
    uint32_t features = options->broad ? BROAD_FEATURES : features_of_seed(seed);
    return features_have(options->with, CUDA) ? features_for_cuda(seed, features) : features;
}

static void choose_seeds(const struct options *options, uint64_t *seeds)
{
    for (uint64_t seed = options->first, found = 0, misses = 0; found < options->count; seed++) {
        uint32_t features = features_for(options, seed);
        if ((features & options->with) == options->with && !(features & options->without)) {
            seeds[found++] = seed;
            misses = 0;
        } else if (++misses == MOST_MISSES) {
            fputs("fuzz: no seed has those features\n", stderr);
            exit(2);
        }
    }
}

static void run_batch(const struct options *options, const uint64_t *seeds, int count, struct tally *tally)
{
    static struct program programs[BATCH];
    static struct verdict verdicts[BATCH];
    for (int k = 0; k < count; k++)
        program_generate(seeds[k], features_for(options, seeds[k]), &programs[k]);
    run_programs(programs, count, (struct patience){.seconds = options->seconds}, verdicts);
    for (int k = 0; k < count; k++) {
        if (verdicts[k].failed)
            report_failure(&programs[k], "", &verdicts[k]);
        ++*(verdicts[k].failed ? &tally->failed : verdicts[k].skipped ? &tally->skipped : &tally->agreed);
        for (int feature = 0; feature < FEATURE_COUNT && !verdicts[k].skipped; feature++)
            tally->having[feature] += program_has(&programs[k], feature);
        program_finish(&programs[k]);
    }
    printf("%" PRIu64 " of %" PRIu64 " kernels done, %" PRIu64 " failed\n",
           tally->agreed + tally->failed + tally->skipped, options->count, (uint64_t)tally->failed);
}

static _Noreturn void run_job(const struct options *options, struct tally *tally)
{
    uint64_t share = (options->count - 1) / options->jobs + 1, size = (share - 1) / ((share - 1) / BATCH + 1) + 1;
    for (uint64_t at; (at = atomic_fetch_add(&tally->taken, size)) < options->count;)
        run_batch(options, tally->seeds + at, (int)(options->count - at < size ? options->count - at : size), tally);
    exit(0);
}

static int run_seeds(const struct options *options)
{
    struct tally *tally = map_shared(sizeof *tally + options->count * sizeof *tally->seeds);
    choose_seeds(options, tally->seeds);
    for (int job = 0; job < options->jobs; job++)
        if (start_child() == 0)
            run_job(options, tally);
    while (wait(NULL) > 0)
        ;
    uint64_t lost = options->count - tally->agreed - tally->failed - tally->skipped;
    fputs("features:", stdout);
    for (int k = 0; k < FEATURE_COUNT; k++)
        printf(" %s %" PRIu64 "%s", feature_name(k), (uint64_t)tally->having[k], k + 1 < FEATURE_COUNT ? "," : "\n");
    printf("seeds %" PRIu64 " to %" PRIu64 ": %" PRIu64 " kernels agree, %" PRIu64 " failed, %" PRIu64
           " are not for this device, %" PRIu64 " could not be run\n",
           tally->seeds[0], tally->seeds[options->count - 1], (uint64_t)tally->agreed, (uint64_t)tally->failed,
           (uint64_t)tally->skipped, lost);
    return lost ? 2 : tally->failed != 0;
}

static uint64_t parse_number(const char *text, uint64_t least, uint64_t most)
{
    char *end;
    if (!text || *text < '0' || *text > '9')
        explain_usage();
    uint64_t number = strtoull(text, &end, 10);
    if (*end || number < least || number > most)
        explain_usage();
    return number;
}

static uint32_t parse_feature(const char *text)
{
    for (int k = 0; text && k < FEATURE_COUNT; k++)
        if (!strcmp(text, feature_name(k)))
            return 1u << k;
    explain_usage();
}

static struct options parse_options(char **word)
{
    struct options options = {.count = QUICK_ROUND, .first = 1, .jobs = 1, .seconds = USUAL_SECONDS};
    for (int numbers = 0; *word; word++) {
        if (!strcmp(*word, "--print") || !strcmp(*word, "--reduce")) {
            options.action = !strcmp(*word, "--print") ? PRINT : REDUCE;
            options.first = parse_number(*++word, 0, UINT64_MAX);
        } else if (!strcmp(*word, "--jobs")) {
            options.jobs = (int)parse_number(*++word, 1, MOST_JOBS);
        } else if (!strcmp(*word, "--timeout")) {
            options.seconds = (int)parse_number(*++word, 1, INT16_MAX);
        } else if (!strcmp(*word, "--with")) {
            options.with |= parse_feature(*++word);
        } else if (!strcmp(*word, "--without")) {
            options.without |= parse_feature(*++word);
        } else if (!strcmp(*word, "--broad")) {
            options.broad = true;
        } else if (++numbers == 1) {
            options.count = parse_number(*word, 1, UINT32_MAX);
        } else if (numbers == 2) {
            options.first = parse_number(*word, 0, UINT64_MAX);
        } else {
            explain_usage();
        }
    }
    return options;
}

int main(int argc, char **argv)
{
    static struct program program;
    struct options options = parse_options(argv + (argc > 0));
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (options.action == RUN)
        return run_seeds(&options);
    bool fails = false;
    program_generate(options.first, features_for(&options, options.first), &program);
    if (options.action == PRINT)
        write_source("/dev/stdout", &program, 1);
    else if (!(fails = reduce(&program, options.seconds)))
        printf("seed %" PRIu64 " passes\n", program.seed);
    program_finish(&program);
    return fails;
}
