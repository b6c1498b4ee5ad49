#ifndef RH_TESTS_FUZZ_RUN_H
#define RH_TESTS_FUZZ_RUN_H

#include "program.h"

struct verdict {
    bool failed;
    char reason[200];
};

/* Writes one source file for the programs, or ends the process. */
void write_source(const char *path, const struct program *programs, int count);

/* Compiles the programs together, and runs each on the default device. A kernel that crashes or hangs fails alone.
 * Ends the process if nothing can be run. The caller must not use HIP itself, since this forks. */
void run_programs(const struct program *programs, int count, bool quiet, struct verdict *verdicts);

#endif
