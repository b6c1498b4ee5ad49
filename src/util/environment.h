/* The environment, for code that may run on a thread of the runtime's. The program cannot know of such a thread, so it
 * may call setenv() meanwhile, which frees what getenv() is reading. */
#ifndef RH_UTIL_ENVIRONMENT_H
#define RH_UTIL_ENVIRONMENT_H

#include <stdbool.h>

/* For the program's threads: copies the environment, unless that has been done. Fails if memory runs out. */
bool rh_environment_keep(void);
/* After that: has the calling thread read the copy from now on. */
void rh_environment_use_kept(void);

char *const *rh_environment(void);
const char *rh_getenv(const char *name);

#endif
