/* An *asker* is one of clang's two operators, or a macro that only hands its argument to an asker. Comments and skipped
 * lines count too, which errs on the safe side. */
#include "rtc/questions.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r\n\\"

struct span {
    const char *start;
    size_t length;
};

struct search {
    const char *text;
    struct rh_words askers, *names;
};

static bool is_name_part(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static struct span word_at(const char *at)
{
    struct span word = {at, 0};
    while (is_name_part(at[word.length]))
        word.length++;
    return word;
}

static const char *after(struct span word)
{
    return word.start + word.length + strspn(word.start + word.length, BLANKS);
}

/* The next whole `word` from `at` on, or NULL. */
static const char *find_word(const char *text, const char *at, const char *end, struct span word)
{
    for (; (at = memmem(at, (size_t)(end - at), word.start, word.length)); at++)
        if ((at == text || !is_name_part(at[-1])) && !is_name_part(at[word.length]))
            return at;
    return NULL;
}

static bool is_continued(const char *text, const char *newline)
{
    newline -= newline > text && newline[-1] == '\r';
    return newline > text && newline[-1] == '\\';
}

/* The name in the #define that `at` lies in; empty if it lies in none. */
static struct span macro_around(const char *text, const char *at)
{
    const char *line = at;
    while (line > text && (line[-1] != '\n' || is_continued(text, line - 1)))
        line--;
    const char *define = find_word(text, line, at, word_at("define"));
    return define ? word_at(after(word_at(define))) : (struct span){at, 0};
}

static struct span parameters_of(struct span macro)
{
    const char *open = macro.start + macro.length;
    return macro.length && *open == '(' ? (struct span){open + 1, strcspn(open + 1, ")")} : (struct span){open, 0};
}

static bool is_parameter(struct span macro, struct span word)
{
    struct span list = parameters_of(macro);
    return word.length && find_word(list.start, list.start, list.start + list.length, word);
}

/* Clang's own macros start with an underscore, but for these. */
static bool may_be_macro(const char *text, struct span word)
{
    const char *end = text + strlen(text), *own = "linux unix";
    if (*word.start == '_' || find_word(own, own, own + strlen(own), word))
        return true;
    for (const char *at = text; (at = find_word(text, at, end, word_at("define"))); at++) {
        struct span name = word_at(after(word_at(at)));
        if (name.length == word.length && !memcmp(name.start, word.start, word.length))
            return true;
    }
    return false;
}

/* Within a macro's body or argument, what stands between angle brackets is expanded. */
static bool may_change(const char *text, struct span macro, struct span name)
{
    for (const char *at = name.start; at < name.start + name.length; at += word_at(at).length + 1)
        if (is_name_part(*at) && (is_parameter(macro, word_at(at)) || may_be_macro(text, word_at(at))))
            return true;
    return false;
}

static void add_asker(struct search *search, struct span name)
{
    for (size_t i = 0; i < search->askers.count; i++)
        if (!strncmp(search->askers.items[i], name.start, name.length) && !search->askers.items[i][name.length])
            return;
    rh_words_printf(&search->askers, "%.*s", (int)name.length, name.start);
}

static bool read_question(struct search *search, struct span asker, bool is_operator)
{
    struct span macro = macro_around(search->text, asker.start), parameters = parameters_of(macro);
    const char *next = after(asker);
    if (macro.length && macro.start == asker.start)
        return true;
    if (*next != '(' && !macro.length)
        return is_operator || *next != ',';
    if (*next != '(') {
        add_asker(search, macro);
        return after(macro) == asker.start; /* as another name for it */
    }
    const char *open = next + 1 + strspn(next + 1, " \t");
    if (*open != '<' && *open != '"') {
        add_asker(search, macro.length ? macro : asker);
        return is_parameter(macro, word_at(open)) && *after(word_at(open)) == ')' &&
               !memchr(parameters.start, ',', parameters.length);
    }
    struct span name = {open + 1, strcspn(open + 1, "\">\n")};
    rh_words_printf(search->names, "%.*s", (int)name.length, name.start);
    return name.length && name.start[name.length] != '\n' &&
           (*open == '"' || (is_operator && !macro.length) || !may_change(search->text, macro, name));
}

bool rh_rtc_find_questions(const char *text, struct rh_words *names)
{
    struct search search = {.text = text, .names = names};
    RH_WORDS_ADD(&search.askers, "__has_include", "__has_include_next", "__has_embed");
    const char *end = text + strlen(text);
    bool is_known = true;
    for (size_t i = 0, operators = search.askers.count; is_known && i < search.askers.count; i++)
        for (const char *at = text; is_known && (at = find_word(text, at, end, word_at(search.askers.items[i]))); at++)
            is_known = read_question(&search, word_at(at), i < operators);
    names->failed |= search.askers.failed;
    rh_words_finish(&search.askers);
    return is_known;
}
