#include "toolchain/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/cores.h"
#include "util/buffer.h"
#include "util/environment.h"

/* A command that is ready to start. */
struct spawn {
    char *const *arguments, *const *environment;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int cause; /* of a failure */
    bool is_awaited;
    const cpu_set_t *cores;
    size_t cores_size;
};

/* Clang waits for programs of its own, which it cannot do if it inherits an ignored SIGCHLD. */
static void spawn_init(struct spawn *spawn, char *const *arguments, short flags)
{
    *spawn = (struct spawn){.arguments = arguments, .environment = rh_environment()};
    posix_spawn_file_actions_init(&spawn->actions);
    posix_spawnattr_init(&spawn->attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&spawn->attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&spawn->attributes, &signals);
    posix_spawnattr_setflags(&spawn->attributes, (short)(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | flags));
}

static bool spawn_finish(struct spawn *spawn)
{
    posix_spawnattr_destroy(&spawn->attributes);
    posix_spawn_file_actions_destroy(&spawn->actions);
    errno = spawn->cause;
    return !spawn->cause;
}

static void redirect(struct spawn *spawn, int descriptor, const char *path)
{
    if (path && !spawn->cause)
        spawn->cause =
            posix_spawn_file_actions_addopen(&spawn->actions, descriptor, path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
}

static void duplicate(struct spawn *spawn, int descriptor, int source)
{
    if (!spawn->cause)
        spawn->cause = posix_spawn_file_actions_adddup2(&spawn->actions, source, descriptor);
}

static void describe(struct spawn *spawn, const struct rh_words *command, const char *output, const char *errors,
                     short flags)
{
    spawn_init(spawn, command->items, flags);
    spawn->cause = command->failed ? ENOMEM : 0;
    redirect(spawn, STDOUT_FILENO, output);
    if (output && errors == output)
        duplicate(spawn, STDERR_FILENO, STDOUT_FILENO);
    else
        redirect(spawn, STDERR_FILENO, errors);
}

static pid_t spawn_start(struct spawn *spawn)
{
    pid_t process = -1;
    if (!spawn->cause)
        spawn->cause = posix_spawn(&process, *spawn->arguments, &spawn->actions, &spawn->attributes, spawn->arguments,
                                   spawn->environment);
    return process;
}

static pid_t start(const struct rh_words *command, const char *output, const char *errors, short flags)
{
    struct spawn spawn;
    describe(&spawn, command, output, errors, flags);
    pid_t process = spawn_start(&spawn);
    return spawn_finish(&spawn) ? process : -1;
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
    while (waitpid(process, &status, __WALL) < 0)
        if (errno != EINTR)
            return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/* The C library's own names for these, which the sanitizers do not take over. */
int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...);
int __sigaction(int number, const struct sigaction *action, struct sigaction *earlier);

static int go_between(void *context)
{
    struct spawn *spawn = context;
    __sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sched_setaffinity(0, spawn->cores_size, spawn->cores);
    pid_t process = spawn_start(spawn);
    return spawn->cause ? EXIT_FAILURE : spawn->is_awaited ? rh_process_wait(process) : EXIT_SUCCESS;
}

/* A child can be made to end without a signal, which also hides it from wait(), but only until it calls exec. So one
 * of that kind starts the program. It borrows this thread's memory, and nothing is copied. */
static int spawn_unseen(struct spawn *spawn)
{
    enum { STACK_SIZE = 256 << 10, FLAGS = CLONE_VM | CLONE_VFORK };
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        spawn->cause = errno;
        return -1;
    }
    sigset_t all, before;
    sigfillset(&all);
    spawn->cores = rh_cores_mask(&spawn->cores_size);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t process = __clone(go_between, stack + STACK_SIZE, FLAGS, spawn);
    if (process < 0 && errno == EINVAL) /* an emulator, such as QEMU, may know only the usual signal */
        process = __clone(go_between, stack + STACK_SIZE, FLAGS | SIGCHLD, spawn);
    if (process < 0)
        spawn->cause = errno;
    int status = process < 0 ? -1 : rh_process_wait(process);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    munmap(stack, STACK_SIZE);
    return status;
}

int rh_process_run(const struct rh_words *command, const char *output, const char *errors)
{
    struct spawn spawn;
    describe(&spawn, command, output, errors, 0);
    spawn.is_awaited = true;
    int status = spawn_unseen(&spawn);
    return spawn_finish(&spawn) ? status : -1;
}

bool rh_process_start_server(char *const *arguments, int socket, pid_t *child)
{
    struct rh_buffer environment = {0};
    for (char *const *entry = rh_environment(); entry && *entry; entry++)
        if (strncmp(*entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            rh_buffer_append(&environment, entry, sizeof *entry);
    struct spawn spawn;
    spawn_init(&spawn, arguments, POSIX_SPAWN_SETSID);
    spawn.cause = rh_buffer_extend(&environment, sizeof(char *)) ? 0 : ENOMEM;
    spawn.environment = (char **)environment.bytes;
    duplicate(&spawn, STDIN_FILENO, socket);
    duplicate(&spawn, STDERR_FILENO, socket);
    redirect(&spawn, STDOUT_FILENO, "/dev/null");
    if (child)
        *child = spawn_start(&spawn);
    else
        spawn_unseen(&spawn);
    rh_buffer_finish(&environment);
    return spawn_finish(&spawn);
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
