/* The runtime compiles specialised kernels on a thread of its own, and goes on with the old code meanwhile. What must
 * be sure to run the new code waits here between launches. */
#ifndef RH_TESTS_SUPPORT_IDLE_H
#define RH_TESTS_SUPPORT_IDLE_H

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Those running, ready to run, or waiting for the disk or the compiler, the caller included. */
static inline int count_busy_threads(void)
{
    int busy = 0;
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return 0;
    for (const struct dirent *task; (task = readdir(tasks));) {
        char path[300], line[100];
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *file = task->d_name[0] == '.' ? NULL : fopen(path, "r");
        if (!file)
            continue;
        const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
        busy += name_end && (name_end[2] == 'R' || name_end[2] == 'D' || strstr(line, "(rosehip-compile)"));
        fclose(file);
    }
    closedir(tasks);
    return busy;
}

/* Returns once the process's other threads have all been asleep for a moment, or after about that many seconds. */
static inline void wait_until_idle(int seconds)
{
    for (int looks = 0, quiet = 0; looks < 1000 * seconds && quiet < 3; looks++) {
        usleep(1000);
        quiet = count_busy_threads() > 1 ? 0 : quiet + 1;
    }
}

#endif
