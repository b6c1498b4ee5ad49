#include "libraries/generate/table.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"

enum { DEEPEST = 16, LONGEST_NAME = 64, MOST_GROUPS = 8, MOST_VARIANTS = 32, MOST_TABLES = 32, TEXT_SIZE = 1 << 20 };

static struct rh_bindings globals, variants, renamed, converters, patterns;
static struct rh_buffer tables[MOST_TABLES];
static size_t table_count;
static const char *path;
static unsigned line_number;

/* Expansions are appended here, and dropped together. */
static char texts[TEXT_SIZE];
static size_t texts_used;

void rh_table_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%u: error: ", path, line_number);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static char *trim(char *text)
{
    text += strspn(text, " ");
    for (size_t length = strlen(text); length && text[length - 1] == ' ';)
        text[--length] = 0;
    return text;
}

static size_t span_until(const char *text, const char *ends)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !strchr(ends, text[length])); length++)
        depth += !!strchr("({", text[length]) - !!strchr(")}", text[length]);
    return length;
}

char *rh_table_split(char **text, char separator)
{
    char *start = *text + strspn(*text, " "), *end = start + span_until(start, (char[]){separator, 0});
    if (!*start)
        return NULL;
    *text = end + (*end != 0);
    *end = 0;
    return trim(start);
}

static void add(struct rh_bindings *bindings, const char *name, const char *text)
{
    if (bindings->count == RH_MOST_BINDINGS)
        rh_table_fail("too many names");
    bindings->items[bindings->count++] = (struct rh_binding){name, text};
}

static const char *look_up(const struct rh_bindings *bindings, const char *name)
{
    for (size_t i = bindings->count; i--;)
        if (!strcmp(bindings->items[i].name, name))
            return bindings->items[i].text;
    return NULL;
}

static const char *find(const struct rh_bindings *bindings, const char *name)
{
    const char *text = look_up(bindings, name);
    if (!text)
        rh_table_fail("'%s' means nothing here", name);
    return text;
}

bool rh_table_has(const struct rh_bindings *bindings, const char *name)
{
    return look_up(bindings, name);
}

bool rh_table_is_cuda(const struct rh_bindings *function)
{
    return !strcmp(find(function, "spelling"), "cu");
}

const char *rh_table_converter(const char *type)
{
    const char *converter = look_up(&converters, type);
    return converter ? converter : "";
}

/* Takes "name = text; name = text". */
static void add_all(struct rh_bindings *bindings, char *list)
{
    for (char *item; (item = rh_table_split(&list, ';'));) {
        if (!strchr(item, '='))
            rh_table_fail("'%s' has no '='", item);
        const char *name = rh_table_split(&item, '=');
        add(bindings, name, trim(item));
    }
}

static void put(char c)
{
    if (texts_used == TEXT_SIZE)
        rh_table_fail("the text is too long");
    texts[texts_used++] = c;
}

static void expand(const struct rh_bindings *bindings, const char *text, size_t length, int depth);

/* Takes what follows a '$', and returns how much of it that took. */
static size_t expand_name(const struct rh_bindings *bindings, const char *text, int depth)
{
    size_t braced = *text == '{', length = 0, start = texts_used;
    char name[LONGEST_NAME] = {0};
    for (; length + 1 < sizeof name && (isalnum(text[braced + length]) || text[braced + length] == '_'); length++)
        name[length] = text[braced + length];
    size_t carets = braced ? strspn(text + 1 + length, "^") : 0;
    const char *value = find(bindings, name);
    expand(bindings, value, strlen(value), depth + 1);
    for (size_t i = start; carets && i < texts_used && (i == start || carets > 1); i++)
        texts[i] = (char)toupper(texts[i]);
    return length + carets + 2 * braced;
}

/* The same for what follows a '{'. */
static size_t expand_choice(const struct rh_bindings *bindings, const char *text, int depth)
{
    size_t first = span_until(text, "|}"), whole = span_until(text, "}");
    if (first == whole || !text[whole])
        rh_table_fail("a choice reads {hip's|roc's} or {hip's|roc's|cu's}");
    size_t second = first + 1 + span_until(text + first + 1, "|}");
    if (!strcmp(find(bindings, "spelling"), "roc"))
        expand(bindings, text + first + 1, second - first - 1, depth + 1);
    else if (second < whole && rh_table_is_cuda(bindings))
        expand(bindings, text + second + 1, whole - second - 1, depth + 1);
    else
        expand(bindings, text, first, depth + 1);
    return whole + 1;
}

static void expand(const struct rh_bindings *bindings, const char *text, size_t length, int depth)
{
    if (depth > DEEPEST)
        rh_table_fail("'%s' is defined by itself", text);
    for (const char *end = text + length; text < end;) {
        char c = *text++;
        if (c == '$')
            text += expand_name(bindings, text, depth);
        else if (c == '{')
            text += expand_choice(bindings, text, depth);
        else
            put(c);
    }
}

static char *expanded(const struct rh_bindings *bindings, const char *text)
{
    char *start = texts + texts_used;
    expand(bindings, text, strlen(text), 0);
    put(0);
    return start;
}

static void put_all(const char *text)
{
    while (*text)
        put(*text++);
}

static char *in_cudas_words(const char *text)
{
    char *start = texts + texts_used;
    while (*text) {
        char word[LONGEST_NAME] = {0};
        size_t length = 0;
        for (; length + 1 < sizeof word && (isalnum(*text) || *text == '_'); length++)
            word[length] = *text++;
        const char *other = look_up(&renamed, word);
        const char *prefix = !strncmp(word, "hip", 3) ? "cu" : !strncmp(word, "HIP", 3) ? "CU" : "";
        put_all(other ? other : prefix);
        put_all(other ? "" : word + (*prefix ? 3 : 0));
        if (!length)
            put(*text++);
    }
    put(0);
    return start;
}

char *rh_table_value(const struct rh_bindings *bindings, const char *name)
{
    char *text = expanded(bindings, find(bindings, name));
    return rh_table_is_cuda(bindings) ? in_cudas_words(text) : text;
}

static bool is_omitted(const struct rh_bindings *function)
{
    const char *symbol = rh_table_value(function, "symbol");
    for (size_t i = patterns.count; i--;)
        if (!fnmatch(patterns.items[i].name, symbol, 0))
            return !strcmp(patterns.items[i].text, "omit");
    return false;
}

struct family {
    struct rh_bindings function;
    struct {
        const char *variants[MOST_VARIANTS];
        size_t count;
    } groups[MOST_GROUPS];
    size_t group_count;
    const char *own; /* bindings */
    void (*visit)(const struct rh_bindings *function);
};

static char *copy_of(const char *text)
{
    char *start = texts + texts_used;
    put_all(text);
    put(0);
    return start;
}

static void visit_each(struct family *family, size_t group)
{
    size_t count = family->function.count, used = texts_used;
    for (size_t i = 0; i < (group < family->group_count ? family->groups[group].count : 1); i++) {
        bool is_last = group == family->group_count;
        add_all(&family->function, copy_of(is_last ? family->own : find(&variants, family->groups[group].variants[i])));
        if (!is_last)
            visit_each(family, group + 1);
        else if (!is_omitted(&family->function))
            family->visit(&family->function);
        family->function.count = count;
        texts_used = used;
    }
}

/* NAME GROUP... (PARAMETERS) BINDINGS */
static void read_family(const char *name, char *rest, void (*visit)(const struct rh_bindings *function))
{
    static struct family family;
    char *parameters = strchr(rest, '(');
    if (!parameters)
        rh_table_fail("%s has no parameters", name);
    *parameters++ = 0;
    char *end = parameters + span_until(parameters, ")");
    family = (struct family){.function = globals, .own = end + (*end != 0), .visit = visit};
    *end = 0;
    add(&family.function, "name", name);
    add(&family.function, "parameters", parameters);
    char *groups = expanded(&globals, find(&globals, "groups"));
    texts[texts_used - 1] = ' '; /* which joins the two */
    expanded(&globals, rest);
    for (char *group; (group = rh_table_split(&groups, ' ')); family.group_count++)
        for (char *variant; (variant = rh_table_split(&group, ','));) {
            if (family.group_count == MOST_GROUPS || family.groups[family.group_count].count == MOST_VARIANTS)
                rh_table_fail("too many variants");
            family.groups[family.group_count].variants[family.groups[family.group_count].count++] = variant;
        }
    visit_each(&family, 0);
    texts_used = 0;
}

static void read_line(char *line, void (*visit)(const struct rh_bindings *function))
{
    const char *word = *line == '#' ? NULL : rh_table_split(&line, ' ');
    if (!word)
        return;
    if (!strcmp(word, "reset")) {
        globals.count = 0;
        add_all(&globals, line);
    } else if (!strcmp(word, "let")) {
        add_all(&globals, line);
    } else if (!strcmp(word, "variant")) {
        const char *name = rh_table_split(&line, ' ');
        add(&variants, name ? name : "", line);
    } else if (!strcmp(word, "rename") || !strcmp(word, "convert")) {
        add_all(*word == 'r' ? &renamed : &converters, line);
    } else if (!strcmp(word, "omit") || !strcmp(word, "keep")) {
        for (const char *pattern; (pattern = rh_table_split(&line, ' '));)
            add(&patterns, pattern, word);
    } else {
        read_family(word, line, visit);
    }
}

void rh_table_read(const char *table_path, void (*visit)(const struct rh_bindings *function))
{
    path = table_path;
    line_number = 0;
    if (table_count == MOST_TABLES || !rh_file_read(path, TEXT_SIZE, &tables[table_count]))
        rh_table_fail("%s", strerror(errno));
    for (char *line = tables[table_count++].bytes, *end; line && *line; line = end) {
        unsigned joined = 0;
        /* An indented line goes on from the last. */
        for (; (end = strchr(line, '\n')) && end[1] == ' '; joined++)
            *end = ' ';
        if (end)
            *end++ = 0;
        line_number++;
        read_line(line, visit);
        line_number += joined;
    }
}
