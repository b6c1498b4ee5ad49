/* Dependency files. Each pass may include headers that the other does not, so their rules are merged. */
#include <string.h>

#include "tools/hipcc/driver.h"

static const char *skip_gap(const char *text)
{
    for (;; text++) {
        if (text[0] == '\\' && text[1] == '\n')
            text++;
        else if (*text != ' ' && *text != '\n')
            return text;
    }
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] && text[length] != ' ' && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

static void merge_rule(struct driver *driver, const char *text)
{
    struct rh_words *list = &driver->dependencies.prerequisites, words = {0};
    text += word_length(text); /* its target */
    for (size_t length; *(text = skip_gap(text)); text += length) {
        length = word_length(text);
        const char *word = rh_words_printf(&words, "%.*s", (int)length, text);
        if (!strstr(word, basename(driver->scratch)) && !rh_words_has(list, word))
            rh_words_add(list, word);
    }
    list->failed |= words.failed;
    rh_words_finish(&words);
}

static void add_escaped(struct rh_buffer *text, const char *name)
{
    for (; *name; name++)
        rh_buffer_printf(text, "%s%c", *name == '$' ? "$" : strchr(" \t#", *name) ? "\\" : "", *name);
}

static void add_targets(const struct driver *driver, struct rh_buffer *text)
{
    const struct rh_words *named = &driver->options.dependency_targets;
    if (!named->count)
        add_escaped(text, driver->dependencies.target);
    for (size_t i = 0; i < named->count; i += 2) {
        rh_buffer_append(text, " ", i != 0);
        if (!strcmp(named->items[i], "-MQ"))
            add_escaped(text, named->items[i + 1]);
        else
            rh_buffer_printf(text, "%s", named->items[i + 1]);
    }
}

bool dependencies_add(struct driver *driver, const char *file, const char *target, const char *rule)
{
    struct dependencies *dependencies = &driver->dependencies;
    if (dependencies->file && strcmp(dependencies->file, file) != 0 && !dependencies_write(driver))
        return false;
    dependencies->file = file;
    dependencies->target = target;
    struct rh_buffer text = {0};
    bool found = driver_read(driver, rule, &text);
    if (found)
        merge_rule(driver, text.bytes);
    rh_buffer_finish(&text);
    return found;
}

bool dependencies_write(struct driver *driver)
{
    struct dependencies *rule = &driver->dependencies;
    if (!rule->file)
        return true;
    struct rh_buffer text = {.failed = rule->prerequisites.failed || driver->options.dependency_targets.failed};
    add_targets(driver, &text);
    rh_buffer_printf(&text, ":");
    for (size_t i = 0; i < rule->prerequisites.count; i++)
        rh_buffer_printf(&text, "%s %s", i ? " \\\n " : "", rule->prerequisites.items[i]);
    rh_buffer_printf(&text, "\n");
    for (size_t i = 1; driver->options.phony_dependencies && i < rule->prerequisites.count; i++)
        rh_buffer_printf(&text, "\n%s:\n", rule->prerequisites.items[i]);
    bool written = driver_write(driver, rule->file, &text);
    rh_buffer_finish(&text);
    rh_words_finish(&rule->prerequisites);
    rule->file = NULL;
    return written;
}
