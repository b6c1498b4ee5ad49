/* Runs other programs, never through a shell, and keeps their temporary files. Failures set errno. */
#ifndef RH_TOOLCHAIN_PROCESS_H
#define RH_TOOLCHAIN_PROCESS_H

#include <sys/types.h>

#include "util/words.h"

/* Starts a command whose first word is a path. Its standard output and error go to new files of those names, which
 * may be the same, or stay ours where a name is NULL. Returns -1 on failure. */
pid_t rh_process_start(const struct rh_words *command, const char *output, const char *errors);
/* The same, as the leader of a new process group, so that one signal can end all that it starts. */
pid_t rh_process_start_group(const struct rh_words *command, const char *output, const char *errors);

/* The exit status, or 128 plus the signal that ended it. Returns -1 if the process was reaped by another, as
 * happens inside a program that ignores SIGCHLD; it has ended then too. */
int rh_process_wait(pid_t process);

/* The next two are for use inside a user's program. What they start is not its child, so it gets no SIGCHLD, and its
 * own calls of wait() see nothing. This one starts a command and waits for it, and returns -1 if it did not start. */
int rh_process_run(const struct rh_words *command, const char *output, const char *errors);
/* Starts a program in a session of its own, with a socket as its standard input and error, and no preloaded library. If
 * `child` is not NULL, it is an ordinary child after all. */
bool rh_process_start_server(char *const *arguments, int socket, pid_t *child);

/* The path of a program, searched for on PATH unless it has a slash. The caller frees it. NULL if there is none. */
char *rh_process_find(const char *name);

/* Makes a private folder under TMPDIR, and returns its path. NULL on failure. */
char *rh_scratch_create(void);
/* Removes the folder with all that it holds, and frees the path. Takes NULL. */
void rh_scratch_destroy(char *folder);

#endif
