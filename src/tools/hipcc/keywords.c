#include "tools/hipcc/keywords.h"

#include <stdlib.h>
#include <string.h>

#include "toolchain/respell.h"
#include "util/file.h"

#define COMPLAINT "missing 'template' keyword prior to dependent template name '"
#define SPACE " \t\r\n"

/* The place before the name, in the statement that goes on from `at`. The keyword there is right or else an error. */
static const char *find_name(const char *at, const char *name)
{
    for (const char *end = at + strcspn(at, ";"); (at = strstr(at, "::")) && at < end;) {
        at += 2 + strspn(at + 2, SPACE);
        if (!strncmp(at, name, strlen(name)) && at[strlen(name) + strspn(at + strlen(name), SPACE)] == '<')
            return at;
    }
    return NULL;
}

static const char *find_place(const char *text, unsigned long line, unsigned long column)
{
    for (; line > 1 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return text + strnlen(text, column - 1);
}

static bool save(struct keywords *keywords, struct driver *driver, size_t index, struct rh_buffer *text)
{
    if (!driver_write(driver, keywords->copies.items[index], text))
        return false;
    rh_respell(text->bytes, text->size);
    return driver_write(driver, keywords->device_copies.items[index], text);
}

static bool amend(struct keywords *keywords, struct driver *driver, const char *path, unsigned long line,
                  unsigned long column, const char *name)
{
    size_t index = 0;
    while (index < keywords->paths.count && strcmp(keywords->paths.items[index], path) != 0)
        index++;
    bool is_new = index == keywords->paths.count;
    struct rh_buffer old = {0}, text = {0};
    bool was_read = rh_file_read(is_new ? path : keywords->copies.items[index], SIZE_MAX, &old) && old.size;
    const char *at = was_read ? find_name(find_place(old.bytes, line, column), name) : NULL;
    if (at && is_new) {
        rh_words_add(&keywords->copies, driver_temporary(driver, "amended"));
        rh_words_add(&keywords->device_copies, driver_temporary(driver, "amended"));
        if (!keywords->copies.failed && !keywords->device_copies.failed)
            rh_words_add(&keywords->paths, path);
    }
    bool amended = at && index < keywords->paths.count && rh_buffer_append(&text, old.bytes, at - old.bytes) &&
                   rh_buffer_printf(&text, "template %s", at) && save(keywords, driver, index, &text);
    rh_buffer_finish(&old);
    rh_buffer_finish(&text);
    return amended;
}

/* Cuts ":NUMBER" off the end of a text. Zero if there is none. */
static unsigned long cut_number(char *text)
{
    char *colon = strrchr(text, ':');
    if (colon)
        *colon = '\0';
    return colon ? strtoul(colon + 1, NULL, 10) : 0;
}

/* Takes a line "PATH:LINE:COLUMN: error: COMPLAINT", which may have colours, and spoils it. */
static bool answer(struct keywords *keywords, struct driver *driver, char *path)
{
    char *name = strstr(path, COMPLAINT);
    if (!name)
        return false;
    *name = '\0';
    name += strlen(COMPLAINT);
    name[strcspn(name, "'")] = '\0';
    while (*path == '\033' && strchr(path, 'm'))
        path = strchr(path, 'm') + 1;
    cut_number(path);
    cut_number(path);
    unsigned long column = cut_number(path), line = cut_number(path);
    return line && column && !strchr(path, ';') && amend(keywords, driver, path, line, column, name);
}

bool keywords_amend(struct keywords *keywords, struct driver *driver, const char *errors)
{
    struct rh_buffer text = {0};
    bool amended = false;
    if (errors && rh_file_read(errors, SIZE_MAX, &text))
        for (char *rest = text.bytes; rest;)
            amended |= answer(keywords, driver, strsep(&rest, "\n"));
    rh_buffer_finish(&text);
    return amended;
}

void keywords_add_flags(const struct keywords *keywords, bool for_device, struct rh_words *command)
{
    for (size_t i = 0; i < keywords->paths.count; i++) {
        RH_WORDS_ADD(command, "-Xclang", "-remap-file", "-Xclang");
        rh_words_printf(command, "%s;%s", keywords->paths.items[i],
                        (for_device ? &keywords->device_copies : &keywords->copies)->items[i]);
    }
}

void keywords_finish(struct keywords *keywords)
{
    rh_words_finish(&keywords->paths);
    rh_words_finish(&keywords->copies);
    rh_words_finish(&keywords->device_copies);
}
