/* Finds the files to respell, and copies them. One that cannot be copied is left, for clang to report what it has. */
#include "toolchain/respell.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/file.h"

bool rh_wants_respelling(const char *errors)
{
    return errors && (strstr(errors, "' in asm") || strstr(errors, " in inline assembly string") ||
                      strstr(errors, " in inline asm string"));
}

static bool is_new(struct rh_respelling *respelling, const char *path)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    char *identity = rh_format("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    bool is_new = identity && !rh_words_has(&respelling->seen, identity) && *rh_words_add(&respelling->seen, identity);
    free(identity);
    return is_new;
}

/* Leaves the text empty if the file has been seen. Clang parts the two paths at the first semicolon. */
static void look_at(struct rh_respelling *respelling, const char *path, struct rh_buffer *text)
{
    if (!is_new(respelling, path) || !rh_file_read(path, SIZE_MAX, text) || !text->size || strchr(path, ';') ||
        !rh_respell(text->bytes, text->size))
        return;
    char *copy = rh_format("%s/.respelt%zu", respelling->folder, respelling->seen.count);
    if (copy && rh_file_write(copy, text->bytes, text->size, 0600)) {
        RH_WORDS_ADD(&respelling->flags, "-Xclang", "-remap-file", "-Xclang");
        rh_words_printf(&respelling->flags, "%s;%s", path, copy);
    }
    free(copy);
}

void rh_respell_source(struct rh_respelling *respelling, const char *path)
{
    static const char directive[] = "#include \"";
    struct rh_buffer text = {0};
    look_at(respelling, path, &text);
    const char *slash = strrchr(path, '/');
    for (const char *name = text.bytes; name && (name = strstr(name, directive));) {
        name += strlen(directive);
        char *header = rh_format("%.*s/%.*s", slash ? (int)(slash - path) : 1, slash ? path : ".",
                                 (int)strcspn(name, "\"\n"), name);
        if (header)
            rh_respell_source(respelling, header);
        free(header);
    }
    rh_buffer_finish(&text);
}

/* Clang escapes a space or # with a backslash, and doubles a dollar. */
static const char *take_path(const char *rule, struct rh_buffer *path)
{
    for (path->size = 0; *rule && *rule != ' ' && *rule != '\n'; rule++) {
        rule += (*rule == '\\' && (rule[1] == ' ' || rule[1] == '#')) || !strncmp(rule, "$$", 2);
        rh_buffer_append(path, rule, 1);
    }
    return rule + strspn(rule, " \n");
}

bool rh_respell_rule(struct rh_respelling *respelling, const char *rule)
{
    size_t before = respelling->flags.count;
    struct rh_buffer path = {0};
    for (rule = take_path(rule, &path); *rule && !path.failed;) {
        struct rh_buffer text = {0};
        rule = take_path(rule, &path);
        if (!path.failed)
            look_at(respelling, path.bytes, &text);
        rh_buffer_finish(&text);
    }
    rh_buffer_finish(&path);
    return respelling->flags.count > before;
}

void rh_respelling_finish(struct rh_respelling *respelling)
{
    rh_words_finish(&respelling->flags);
    rh_words_finish(&respelling->seen);
}
