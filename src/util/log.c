#include "util/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/environment.h"

static void print_line(const char *topic, const char *format, va_list arguments)
{
    flockfile(stderr);
    fprintf(stderr, "rosehip: %s: ", topic);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void rh_log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("error", format, arguments);
    va_end(arguments);
}

void rh_log_line(const char *topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(topic, format, arguments);
    va_end(arguments);
}

static bool list_has(const char *list, const char *word)
{
    while (*list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(word) && !memcmp(list, word, length))
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

bool rh_log_enabled(const char *topic)
{
    const char *list = rh_getenv("ROSEHIP_LOG");
    return list && (list_has(list, topic) || list_has(list, "all"));
}

void rh_log(const char *topic, const char *format, ...)
{
    if (!rh_log_enabled(topic))
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(topic, format, arguments);
    va_end(arguments);
}
