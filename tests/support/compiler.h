/* Finds the compiler's process, which is no child of the one that it serves, by a mark in its environment. */
#ifndef RH_TESTS_SUPPORT_COMPILER_H
#define RH_TESTS_SUPPORT_COMPILER_H

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void mark_environment(void)
{
    char number[16];
    snprintf(number, sizeof number, "%d", (int)getpid());
    setenv("TEST_CLIENT", number, 1);
}

/* Whether one of the strings in a file of /proc ends so. */
static inline bool process_has(const char *process, const char *name, const char *end)
{
    char path[300], *text = NULL;
    size_t capacity = 0;
    bool found = false;
    snprintf(path, sizeof path, "/proc/%s/%s", process, name);
    FILE *file = fopen(path, "r");
    while (file && !found && getdelim(&text, &capacity, 0, file) > 0)
        found = strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
    free(text);
    if (file)
        fclose(file);
    return found;
}

/* 0 if none is running. */
static inline pid_t find_compiler_of(pid_t client)
{
    char mark[32];
    snprintf(mark, sizeof mark, "TEST_CLIENT=%d", (int)client);
    pid_t found = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && !found && (entry = readdir(processes));)
        if (process_has(entry->d_name, "cmdline", "/rosehip-compiler") && process_has(entry->d_name, "environ", mark))
            found = (pid_t)strtol(entry->d_name, NULL, 10);
    if (processes)
        closedir(processes);
    return found;
}

static inline pid_t find_compiler(void)
{
    return find_compiler_of(getpid());
}

#endif
