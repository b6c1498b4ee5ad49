#include "toolchain/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/buffer.h"

static int redirect(posix_spawn_file_actions_t *actions, int descriptor, const char *path)
{
    return path ? posix_spawn_file_actions_addopen(actions, descriptor, path, O_WRONLY | O_CREAT | O_TRUNC, 0600) : 0;
}

/* Clang waits for programs of its own, which it cannot do if it inherits an ignored SIGCHLD. */
static void reset_signals(posix_spawnattr_t *attributes, short more_flags)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, (short)(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | more_flags));
}

static pid_t start(const struct rh_words *command, const char *output, const char *errors, short flags)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    reset_signals(&attributes, flags);
    pid_t process = -1;
    int cause = command->failed ? ENOMEM : redirect(&actions, STDOUT_FILENO, output);
    if (!cause)
        cause = output && errors == output ? posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO)
                                           : redirect(&actions, STDERR_FILENO, errors);
    if (!cause)
        cause = posix_spawn(&process, command->items[0], &actions, &attributes, command->items, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause ? -1 : process;
}

pid_t rh_process_start(const struct rh_words *command, const char *output, const char *errors)
{
    return start(command, output, errors, 0);
}

pid_t rh_process_start_group(const struct rh_words *command, const char *output, const char *errors)
{
    return start(command, output, errors, POSIX_SPAWN_SETPGROUP);
}

int rh_process_wait(pid_t process)
{
    int status;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool is_program(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *rh_process_find(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? strdup(name) : NULL;
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        int length = (int)strcspn(folders, ":");
        char *path = rh_format("%.*s/%s", length ? length : 1, length ? folders : ".", name);
        if (!path || is_program(path))
            return path;
        free(path);
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

char *rh_scratch_create(void)
{
    const char *parents[] = {getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < RH_COUNT(parents); i++) {
        char *folder = parents[i] && *parents[i] ? rh_format("%s/rosehip-XXXXXX", parents[i]) : NULL;
        if (folder && mkdtemp(folder))
            return folder;
        free(folder);
    }
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void rh_scratch_destroy(char *folder)
{
    enum { OPEN_FOLDERS = 8 };
    if (folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
