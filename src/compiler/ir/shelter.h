/* Keeps LLVM and the process that it runs in from harming each other. */
#ifndef RH_COMPILER_IR_SHELTER_H
#define RH_COMPILER_IR_SHELTER_H

#include <stdbool.h>

/* Runs `job` on a deep stack, and holds up an exit meanwhile. Returns false if the job did not run, or if LLVM met an
 * error over which it would end the process. Then *error is as in compiler.h, and what the job had made is lost. */
bool rh_shelter_run(void (*job)(void *context), void *context, char **error);

/* Whether an exit has begun to destroy LLVM's statics. */
bool rh_shelter_has_ended(void);

#endif
