#include "tools/hipcc/driver.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "toolchain/process.h"
#include "util/file.h"

enum { DRY_RUN = 0, LONGEST_COMMAND = 100000 };

static volatile sig_atomic_t interruption, children[2];

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: error: ", strstr(program_invocation_short_name, "nvcc") ? "nvcc" : "hipcc");
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static void on_signal(int number)
{
    interruption = number;
    for (size_t i = 0; i < RH_COUNT(children); i++)
        if (children[i])
            kill(children[i], SIGTERM);
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < RH_COUNT(numbers); i++) {
        struct sigaction before, action = {.sa_handler = on_signal};
        if (!sigaction(numbers[i], NULL, &before) && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGCHLD, SIG_DFL);
}

bool driver_init(struct driver *driver, int argc, char **argv)
{
    *driver = (struct driver){0};
    const char *reason;
    if (!options_init(&driver->options, argc, argv))
        return false;
    if (driver->options.help)
        return true;
    if (!rh_clang_init(&driver->clang, &reason))
        return fail("%s", reason);
    catch_signals();
    return (driver->scratch = rh_scratch_create()) || fail("cannot make a temporary folder: %s", strerror(errno));
}

void driver_finish(struct driver *driver)
{
    rh_scratch_destroy(driver->scratch);
    rh_words_finish(&driver->dependencies.prerequisites);
    rh_words_finish(&driver->paths);
    rh_clang_finish(&driver->clang);
    options_finish(&driver->options);
    if (interruption) {
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
}

bool driver_is_interrupted(void)
{
    return interruption;
}

const char *driver_temporary(struct driver *driver, const char *name)
{
    return rh_words_printf(&driver->paths, "%s/%zu-%.200s", driver->scratch, driver->paths.count, name);
}

const char *driver_rename(struct driver *driver, const char *path, bool keep_folder, const char *extension)
{
    const char *name = basename(path), *dot = strrchr(name, '.'), *start = keep_folder ? path : name;
    return rh_words_printf(&driver->paths, "%.*s%s", (int)((dot ? dot : name + strlen(name)) - start), start,
                           extension);
}

/* Both a shell and a response file read this form back, but for $ and `, which only a shell expands. */
static void quote_words(const struct rh_words *command, size_t first, struct rh_buffer *text)
{
    for (size_t i = first; i < command->count; i++) {
        rh_buffer_append(text, " \"", 2);
        for (const char *next = command->items[i]; *next; next++) {
            rh_buffer_append(text, "\\", *next == '"' || *next == '\\');
            rh_buffer_append(text, next, 1);
        }
        rh_buffer_append(text, "\"", 1);
    }
    rh_buffer_append(text, "\n", 1);
}

/* What came in a response file may be too long for a command line. */
static bool shorten(struct driver *driver, struct rh_words *command)
{
    struct rh_buffer text = {0};
    quote_words(command, 1, &text);
    bool fits = text.size <= LONGEST_COMMAND;
    if (!fits) {
        const char *file = driver_temporary(driver, "arguments");
        fits = driver_write(driver, file, &text);
        rh_words_finish(command);
        rh_clang_begin(&driver->clang, command);
        rh_words_printf(command, "@%s", file);
    }
    rh_buffer_finish(&text);
    return fits;
}

static void print_command(const struct rh_words *command)
{
    struct rh_buffer text = {0};
    quote_words(command, 0, &text);
    if (!text.failed)
        fprintf(stderr, "hipcc:%s", text.bytes);
    rh_buffer_finish(&text);
}

pid_t driver_start(struct driver *driver, struct rh_words *command, const char *errors)
{
    pid_t process = driver->options.dry_run ? DRY_RUN : -1;
    if (driver->options.verbose || driver->options.dry_run)
        print_command(command);
    if (!driver->options.dry_run && !interruption && shorten(driver, command)) {
        process = rh_process_start(command, NULL, errors);
        if (process < 0)
            fail("cannot run %s: %s", driver->clang.path, strerror(errno));
        else
            children[children[0] != 0] = process;
        if (interruption)
            on_signal(interruption);
    }
    rh_words_finish(command);
    return process;
}

bool driver_wait(pid_t process)
{
    if (process <= 0)
        return process == DRY_RUN;
    int status = rh_process_wait(process);
    children[children[0] != process] = 0;
    if (status > 128 && !interruption)
        fail("clang was ended by a signal: %s", strsignal(status - 128));
    return !status && !interruption;
}

bool driver_read(const struct driver *driver, const char *path, struct rh_buffer *contents)
{
    if (driver->options.dry_run)
        return rh_buffer_append(contents, "", 0);
    return (strcmp(path, "-") ? rh_file_read(path, SIZE_MAX, contents)
                              : rh_file_read_descriptor(STDIN_FILENO, SIZE_MAX, contents)) ||
           fail("cannot read '%s': %s", path, strerror(errno));
}

bool driver_write(const struct driver *driver, const char *path, const struct rh_buffer *contents)
{
    if (contents->failed)
        return fail("out of memory");
    if (driver->options.dry_run || interruption)
        return !interruption;
    bool written = rh_word_matches(path, "- /dev/stdout")
                       ? (!contents->size || fwrite(contents->bytes, contents->size, 1, stdout)) && !fflush(stdout)
                       : rh_file_write(path, contents->bytes, contents->size, 0666);
    return written || (!interruption && fail("cannot write '%s': %s", path, strerror(errno)));
}
