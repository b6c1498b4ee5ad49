/* Clang lists the files that it read, but not the places where it looked in vain. Those are overestimated: every name
 * by which a file can have been found, or that __has_include asks for, in every folder that can have been searched. */
#include "rtc/inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "rtc/questions.h"
#include "util/file.h"
#include "util/hash.h"

#define FOLDER_FLAGS                                                                                                   \
    "-I -iquote -idirafter -isystem -c-isystem -cxx-isystem -internal-isystem -internal-externc-isystem"
#define NO_MEMORY "there is not enough memory"

enum { COARSEST_STAMP_SECONDS = 2 };

enum state { MISSING, FOLDER, PRESENT, READ, UNKNOWN };

/* A record is a run of these, each followed by a path and a zero byte. */
struct input {
    uint8_t state;
    uint8_t is_in_scratch;   /* the path then continues that folder's */
    struct rh_digest digest; /* if it was read */
};

struct survey {
    const struct rh_rtc_run *run;
    struct rh_words folders, names;
    struct rh_buffer *record, text; /* all that has been read */
    const char *obstacle;
};

static bool starts(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static enum state state_of(const char *path, struct stat *status)
{
    if (stat(path, status))
        return errno == ENOENT || errno == ENOTDIR ? MISSING : UNKNOWN;
    return S_ISDIR(status->st_mode) ? FOLDER : S_ISREG(status->st_mode) ? PRESENT : UNKNOWN;
}

/* A stamp with no fraction may have been rounded down. */
static bool changed_since(const struct stat *status, struct timespec start)
{
    struct timespec changed = status->st_ctim;
    changed.tv_sec += changed.tv_nsec ? 0 : COARSEST_STAMP_SECONDS;
    return changed.tv_sec != start.tv_sec ? changed.tv_sec > start.tv_sec : changed.tv_nsec >= start.tv_nsec;
}

static void note(struct survey *survey, const char *path, struct input input, const struct stat *status)
{
    input.is_in_scratch = starts(path, survey->run->scratch);
    if (input.state == UNKNOWN)
        survey->obstacle = "something on the include path cannot be examined";
    else if (input.state >= PRESENT && changed_since(status, survey->run->start))
        survey->obstacle = "a header changed while it was compiled";
    path += input.is_in_scratch ? strlen(survey->run->scratch) : 0;
    rh_buffer_append(survey->record, &input, sizeof input);
    rh_buffer_append(survey->record, path, strlen(path) + 1);
}

static void add_once(struct rh_words *words, const char *text, size_t length)
{
    for (size_t i = 0; i < words->count; i++)
        if (!strncmp(words->items[i], text, length) && !words->items[i][length])
            return;
    rh_words_printf(words, "%.*s", (int)length, text);
}

/* Comments and skipped lines count too, which errs on the safe side. */
static void read_text(struct survey *survey, const char *text, size_t size)
{
    for (const char *at = text; (at = memmem(at, size - (size_t)(at - text), "__", 2)); at += 2)
        if (starts(at, "__DATE__") || starts(at, "__TIME__") || starts(at, "__TIMESTAMP__"))
            survey->obstacle = "it uses the date or the time";
    for (const char *part = text; part < text + size; part += strlen(part) + 1)
        rh_buffer_printf(&survey->text, "%s ", part);
    rh_buffer_printf(&survey->text, "\n");
}

static void add_questions(struct survey *survey)
{
    struct rh_words names = {0};
    if (rh_buffer_append(&survey->text, "", 1) && !rh_rtc_find_questions(survey->text.bytes, &names))
        survey->obstacle = "a macro gives the name that __has_include asks for";
    for (size_t i = 0; i < names.count; i++)
        add_once(&survey->names, names.items[i], strlen(names.items[i]));
    survey->names.failed |= names.failed || survey->text.failed;
    rh_words_finish(&names);
    rh_buffer_finish(&survey->text);
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool may_be_named_header(const struct survey *survey, const char *path)
{
    const struct rh_words *names = survey->run->header_names;
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(base_name(names->items[i]), base_name(path)))
            return true;
    return false;
}

static void read_file(struct survey *survey, const char *path)
{
    struct stat status;
    struct rh_buffer text = {0};
    /* The second look comes after the reading, so that it shows any change up to then. */
    if (state_of(path, &status) == PRESENT && rh_file_read(path, SIZE_MAX, &text) && !stat(path, &status)) {
        if (text.size)
            read_text(survey, text.bytes, text.size);
        note(survey, path, (struct input){.state = READ, .digest = rh_hash_bytes(text.bytes, text.size)}, &status);
    } else if (!may_be_named_header(survey, path)) {
        survey->obstacle = "a header cannot be read again";
    }
    rh_buffer_finish(&text);
}

/* As clang spells paths in its list. */
static const char *without_dots(const char *path)
{
    while (path[0] == '.' && (path[1] == '/' || !path[1]))
        path += 1 + strspn(path + 1, "/");
    return path;
}

static void add_names_of(struct survey *survey, const char *path, size_t searched)
{
    for (size_t i = 0; i < searched; i++) {
        const char *folder = without_dots(survey->folders.items[i]), *name = without_dots(path);
        size_t length = strlen(folder);
        if (length ? !starts(name, folder) || (folder[length - 1] != '/' && name[length] != '/') : *name == '/')
            continue;
        name += length + strspn(name + length, "/");
        add_once(&survey->names, name, strlen(name));
    }
}

static void read_command(struct survey *survey)
{
    const struct rh_words *command = survey->run->command;
    rh_words_add(&survey->folders, "."); /* for -include */
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i];
        if (i && rh_word_matches(command->items[i - 1], FOLDER_FLAGS))
            add_once(&survey->folders, word, strlen(word));
        else if (starts(word, "-I") && word[2])
            add_once(&survey->folders, word + 2, strlen(word + 2));
        char *line = rh_format("#define %s", starts(word, "-D") ? word + 2 : word);
        survey->names.failed |= !line;
        if (line && strchr(line, '='))
            *strchr(line, '=') = ' ';
        if (line)
            read_text(survey, line, strlen(line));
        free(line);
    }
}

/* Notes the first part of the path that is missing, which stands for all that may come below it. The names are sorted,
 * so `last`, the path that was noted before, tells when that has been done. */
static void look_for(struct survey *survey, const char *folder, const char *name, char **last)
{
    char *path = *name == '/' ? strdup(name) : rh_format("%s/%s", folder, name);
    survey->names.failed |= !path;
    if (!path || (*last && starts(path, *last) && path[strlen(*last)] == '/')) {
        free(path);
        return;
    }
    struct stat status;
    enum state state = FOLDER;
    for (char *end = path + strlen(path) - strlen(name); state == FOLDER && (end = strchr(end + !!*end, '/'));) {
        *end = 0;
        if ((state = state_of(path, &status)) == FOLDER)
            *end = '/';
    }
    if (state == FOLDER)
        state = state_of(path, &status);
    note(survey, path, (struct input){.state = state}, &status);
    free(*last);
    *last = state == FOLDER ? NULL : path;
    if (!*last)
        free(path);
}

static int compare_words(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

const char *rh_rtc_record_inputs(const struct rh_rtc_run *run, struct rh_buffer *record)
{
    struct survey survey = {.run = run, .record = record};
    read_command(&survey);
    size_t searched = survey.folders.count;
    for (size_t i = 0; i < run->read->count; i++) {
        const char *path = run->read->items[i];
        read_file(&survey, path);
        add_names_of(&survey, path, searched);
        if (base_name(path) != path)
            add_once(&survey.folders, path, (size_t)(base_name(path) - path - 1));
    }
    add_questions(&survey);
    if (survey.names.count)
        qsort((void *)survey.names.items, survey.names.count, sizeof(char *), compare_words);
    char *last = NULL;
    for (size_t i = 0; i < survey.folders.count && !survey.obstacle; i++)
        for (size_t j = 0; j < survey.names.count; j++)
            look_for(&survey, survey.folders.items[i], survey.names.items[j], &last);
    free(last);
    bool failed = survey.folders.failed || survey.names.failed || record->failed;
    rh_words_finish(&survey.folders);
    rh_words_finish(&survey.names);
    return failed ? NO_MEMORY : survey.obstacle;
}

static bool holds(const struct input *input, const char *path)
{
    struct stat status;
    if (state_of(path, &status) != (input->state == READ ? PRESENT : input->state))
        return false;
    if (input->state != READ)
        return true;
    struct rh_buffer text = {0};
    bool was_read = rh_file_read(path, SIZE_MAX, &text);
    struct rh_digest digest = rh_hash_bytes(text.bytes, text.size);
    rh_buffer_finish(&text);
    return was_read && !memcmp(&digest, &input->digest, sizeof digest);
}

bool rh_rtc_inputs_hold(const char *record, size_t size, const char *scratch)
{
    for (const char *end = record + size; record < end;) {
        const struct input *input = (const struct input *)record;
        const char *name = record + sizeof *input;
        char *path = rh_format("%s%s", input->is_in_scratch ? scratch : "", name);
        bool same = path && holds(input, path);
        free(path);
        if (!same)
            return false;
        record = name + strlen(name) + 1;
    }
    return true;
}
