#ifndef RH_TESTS_FUZZ_RUN_H
#define RH_TESTS_FUZZ_RUN_H

#include <sys/types.h>

#include "program.h"

/* The most kernels for one call of hipcc, most of whose time would otherwise go on headers. */
enum { BATCH = 100 };

struct verdict {
    bool failed;
    bool skipped; /* the program is not for this device */
    char reason[200];
};

struct patience {
    int seconds; /* for a usual kernel to compile and run */
    bool quiet;  /* about what the runtime prints */
};

/* These three end the process if they fail. The memory is zero, and shared with later children. */
void *map_shared(size_t size);
pid_t start_child(void);
void write_source(const char *path, const struct program *programs, int count);

/* Writes the source of a program that failed to its name with the suffix, and prints the reason. */
void report_failure(const struct program *program, const char *suffix, const struct verdict *verdict);

/* Compiles the programs together, and runs each on the default device. A kernel that hangs, or that crashes hipcc or
 * the runtime, fails alone. Ends the process if nothing can be run. The caller must not use HIP, since this forks. */
void run_programs(const struct program *programs, int count, struct patience patience, struct verdict *verdicts);

/* Removes statements from a program for as long as it fails. Returns whether it failed at all. */
bool reduce(struct program *program, int seconds);

#endif
