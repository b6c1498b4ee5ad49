/* Runs a program that may crash or hang. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "toolchain/process.h"
#include "tools/rosehip/selftest.h"
#include "util/clock.h"
#include "util/file.h"

enum { SECONDS_TO_DIE = 5, MOST_OUTPUT = 1 << 20 };

static const int endings[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};
static volatile sig_atomic_t interruption;

static void note_interruption(int signal)
{
    interruption = signal;
}

/* It polls, since a process that is stuck in a driver may outlast even SIGKILL. */
static bool ends_within(pid_t process, unsigned seconds, int *status)
{
    uint64_t deadline = rh_clock_now() + seconds * UINT64_C(1000000000);
    while (!waitpid(process, status, WNOHANG)) {
        if (interruption || rh_clock_now() > deadline)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return true;
}

static struct rh_child_result watch(pid_t process, unsigned seconds)
{
    int status = 0;
    if (ends_within(process, seconds, &status))
        return WIFSIGNALED(status) ? (struct rh_child_result){RH_CHILD_KILLED, .number = WTERMSIG(status)}
                                   : (struct rh_child_result){RH_CHILD_EXITED, .number = WEXITSTATUS(status)};
    kill(-process, SIGKILL);
    ends_within(process, SECONDS_TO_DIE, &status);
    return (struct rh_child_result){.ending = RH_CHILD_HUNG};
}

struct rh_child_result rh_selftest_run(const struct rh_words *command, unsigned seconds, char *scratch)
{
    signal(SIGCHLD, SIG_DFL);
    /* The terminal's signals do not reach the program's own group. */
    for (size_t i = 0; i < RH_COUNT(endings); i++)
        if (signal(endings[i], note_interruption) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    char *log = rh_format("%s/log", scratch);
    pid_t process = log ? rh_process_start_group(command, log, log) : -1;
    struct rh_child_result result =
        process < 0 ? (struct rh_child_result){RH_CHILD_UNSTARTED, .number = errno} : watch(process, seconds);
    if (log) {
        rh_file_read(log, MOST_OUTPUT, &result.output);
        unlink(log); /* what the program left running must not write into the next one's */
    }
    free(log);
    if (interruption) {
        rh_scratch_destroy(scratch);
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    return result;
}
