/* Runs the program that a command watches. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/process.h"
#include "tools/rosehip/commands.h"
#include "util/log.h"

int rh_command_run(char **arguments)
{
    struct rh_words command = {0};
    char *path = rh_process_find(arguments[0]);
    for (size_t i = 0; path && arguments[i]; i++)
        RH_WORDS_ADD(&command, i ? arguments[i] : path);
    signal(SIGCHLD, SIG_DFL);
    pid_t process = path ? rh_process_start(&command, NULL, NULL) : -1;
    if (process < 0)
        rh_log_error("cannot run %s: %s", arguments[0], path ? strerror(errno) : "there is no such program");
    rh_words_finish(&command);
    free(path);
    if (process < 0)
        return -1;
    void (*handler)(int) = signal(SIGINT, SIG_IGN);
    int status = rh_process_wait(process);
    signal(SIGINT, handler);
    return status;
}
