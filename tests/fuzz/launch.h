#ifndef RH_TESTS_FUZZ_LAUNCH_H
#define RH_TESTS_FUZZ_LAUNCH_H

#include <hip/hip_runtime_api.h>

#include "run.h"

/* An error may spoil the device for later kernels, so it ends this process, after noting the step in the verdict. */
void check(hipError_t error, const char *step, struct verdict *verdict);

/* Launches the program's kernel as often as it asks for, and compares every launch with the interpreter. SIGALRM ends
 * the process if that takes longer than `seconds`. */
void launch_program(const struct program *program, hipModule_t module, int seconds, struct verdict *verdict);

#endif
