#include "util/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/environment.h"
#include "util/hash.h"
#include "util/short_name.h"

/* The number tells kernels apart whose names differ only in what is left out. */
static void print_symbol(const char *symbol, size_t length)
{
    char *mangled = length > RH_SHORT_NAME ? strndup(symbol, length) : NULL;
    char *name = mangled ? rh_short_name(mangled) : NULL;
    if (name)
        fprintf(stderr, "%s #%04x", name, (unsigned)(rh_hash_64(symbol, length) & 0xffff));
    else
        fwrite(symbol, 1, length, stderr);
    free(name);
    free(mangled);
}

/* What follows the first line is quoted, such as code, and keeps its names. */
static void print_message(const char *text)
{
    static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
    const char *end = strchrnul(text, '\n');
    for (const char *symbol; text < end && (symbol = memmem(text, end - text, "_Z", 2));) {
        fwrite(text, 1, symbol - text, stderr);
        text = symbol + strspn(symbol, letters);
        print_symbol(symbol, text - symbol);
    }
    fputs(text, stderr);
}

static void print_line(const char *topic, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *text;
    bool has_text = vasprintf(&text, format, arguments) >= 0;
    flockfile(stderr);
    fprintf(stderr, "rosehip: %s: ", topic);
    if (has_text) {
        print_message(text);
        free(text);
    } else {
        vfprintf(stderr, format, again);
    }
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(again);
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
