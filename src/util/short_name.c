#include "util/short_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util/buffer.h"
#include "util/demangle.h"
#include "util/pattern.h"
#include "util/words.h"

enum { DEEPEST = 6, LONGEST_WORD = 40 };

static const char libraries[] = "std __gnu_cxx cuda nvcuda cooperative_groups rocwmma Kokkos desul RAJA camp umpire "
                                "rocprim hipcub cub thrust rocrand_device alpaka cutlass cute Eigen boost testing";
static const char built_in[] = "void bool char short int long unsigned signed float double const volatile true false "
                               "decltype auto _Float16 __int128 __bf16";

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return length;
}

static bool starts_with_one_of(const char *text, const char *words)
{
    char word[LONGEST_WORD] = "";
    size_t length = word_length(text);
    return length && length < sizeof word && rh_word_matches(memcpy(word, text, length), words);
}

static bool starts(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

bool rh_name_is_librarys(const char *name)
{
    return starts_with_one_of(name, libraries) && starts(name + word_length(name), "::");
}

/* Mangled names */

/* The length of the identifier that a number here announces, or 0. */
static size_t identifier_at(const char *text, const char **start)
{
    char *end;
    size_t length = isdigit((unsigned char)*text) ? strtoul(text, &end, 10) : 0;
    if (!length || word_length(end) < length)
        return 0;
    *start = end;
    return length;
}

char *rh_name_scope(const char *mangled)
{
    if (!starts(mangled, "_Z"))
        return strdup("");
    struct rh_buffer scope = {0};
    const char *at = mangled + 1 + strspn(mangled + 1, "Z"), *word;
    bool is_nested = *at == 'N', is_standard;
    at += is_nested ? strspn(at, "NVKRO") : 0;
    if ((is_standard = *at == 'S' && islower((unsigned char)at[1])))
        at += 2;
    rh_buffer_printf(&scope, "%s", is_standard ? "std" : "");
    for (size_t length; (length = identifier_at(at + (*at == 'L'), &word));) {
        if (!starts(word, "_GLOBAL__N") && *word != '$')
            rh_buffer_printf(&scope, "%s%.*s", scope.size ? "::" : "", (int)length, word);
        at = is_nested ? word + length : "";
    }
    return scope.bytes;
}

bool rh_name_has_lambda(const char *mangled)
{
    char *plain = rh_demangle(mangled);
    bool has = plain && (starts(plain, "_Z") ? strstr(plain, "EUl") || strstr(plain, "$_")
                                             : strstr(plain, "{lambda") || strstr(plain, "$_"));
    free(plain);
    return has;
}

/* The C++ library's demangler gives up on very long names, and on some that only newer compilers make. Their
 * identifiers can still be picked out. */
static char *outline(const char *mangled)
{
    char *scope = rh_name_scope(mangled);
    struct rh_buffer text = {0};
    rh_buffer_printf(&text, "%s<...", scope ? scope : "");
    const char *word;
    for (const char *at = mangled; *at;) {
        size_t length = identifier_at(at, &word);
        if (length < 2 || word[0] == '_' || (word[0] == 'E' && !islower((unsigned char)word[1]))) {
            at += RH_MAX(strspn(at, "0123456789"), 1);
            continue;
        }
        struct rh_buffer name = {0};
        for (; length; length = identifier_at(at, &word)) {
            rh_buffer_printf(&name, "%s%.*s", name.size ? "::" : "", (int)length, word);
            at = word + length;
        }
        if (name.bytes && text.bytes && !strstr(text.bytes, name.bytes))
            rh_buffer_printf(&text, ", %s", name.bytes);
        rh_buffer_finish(&name);
    }
    rh_buffer_printf(&text, ">");
    free(scope);
    return text.bytes;
}

/* Demangled names */

/* Where the token or the bracketed group that starts here ends. */
static const char *past(const char *at)
{
    if (starts(at, "operator") && word_length(at) == strlen("operator")) {
        at += strlen("operator");
        return at + (starts(at, "()") ? 2 : strspn(at, "<>=-"));
    }
    if (*at != '<' && *at != '(' && *at != '{')
        return at + RH_MAX(word_length(at), 1);
    int angles = 0, others = 0;
    do {
        bool is_word = word_length(at);
        others += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        angles += others ? 0 : (*at == '<') - (*at == '>');
        at = is_word ? past(at) : at + 1;
    } while (*at && (angles > 0 || others > 0));
    return at;
}

/* "(lambda at /a/b.hip:5:72)" */
static void add_lambda(struct rh_buffer *out, const char *at, const char *end)
{
    const char *path = at + strlen("(lambda at "), *column = memrchr(path, ':', end - path);
    const char *slash = memrchr(path, '/', end - path), *file = slash ? slash + 1 : path;
    rh_buffer_printf(out, "lambda at %.*s", (int)((column && column > file ? column : end) - file), file);
}

static void add_types(struct rh_buffer *out, const char *at, const char *end, bool are_built_in);

/* Keeps `levels` of template arguments. At 0 only the program's own types are left of them, and below that nothing. */
static void render(struct rh_buffer *out, const char *at, const char *end, int levels, bool is_whole)
{
    for (const char *first = at, *next; at < end; at = next) {
        next = RH_MIN(past(at), end);
        if (starts(at, "(lambda at ") && next > at + strlen("(lambda at ")) {
            add_lambda(out, at, next);
        } else if (starts(at, "{lambda")) {
            const char *number = memrchr(at, '#', next - at);
            rh_buffer_printf(out, "{lambda%.*s", number ? (int)(next - number) : 1, number ? number : "}");
        } else if (starts(at, "(anonymous namespace)::")) {
            next += strlen("::");
        } else if (*at == '(' && at > first && at[-1] != ' ' && at[-1] != ':') { /* parameters, and no cast */
            next += starts(next, " const") ? strlen(" const") : 0;
        } else if (*at == '<' && levels > 0) {
            rh_buffer_printf(out, "<");
            render(out, at + 1, next - 1, levels - 1, false);
            rh_buffer_printf(out, ">");
        } else if (*at == '<' && !levels) {
            rh_buffer_printf(out, "<...");
            size_t before = out->size;
            add_types(out, at, next, false);
            if (is_whole && out->size == before)
                add_types(out, at, next, true);
            rh_buffer_printf(out, ">");
        } else if (*at == ' ' && is_whole && out->bytes) { /* after the type of the result */
            out->bytes[out->size = 0] = '\0';
        } else if (!is_whole && rh_name_is_librarys(at) && (at == first || at[-1] != ':')) {
            for (next = at; word_length(next) && starts(next + word_length(next), "::");)
                next += word_length(next) + strlen("::");
        } else if (*at != '<' && (*at != ' ' || next < end)) {
            rh_buffer_append(out, at, next - at);
        }
    }
}

/* Whether a list that starts at `first`, with ", " before each item, has this one. */
static bool lists(const struct rh_buffer *out, size_t first, const char *item)
{
    for (const char *at = out->bytes ? out->bytes + first : ""; (at = strstr(at, item)); at++)
        if (at[-2] == ',' && (at[strlen(item)] == ',' || !at[strlen(item)]))
            return true;
    return false;
}

/* Lists the program's own types among template arguments at any depth, or else the language's. */
static void add_types(struct rh_buffer *out, const char *at, const char *end, bool are_built_in)
{
    for (size_t first = out->size; ++at < end;) {
        bool starts_argument = at[-1] == '<' || (at[-1] == ' ' && at[-2] == ',');
        bool is_name = word_length(at) ? !isdigit((unsigned char)*at) : starts(at, "(lambda") || starts(at, "(anon");
        if (!starts_argument || !is_name || rh_name_is_librarys(at) || starts_with_one_of(at, built_in) != are_built_in)
            continue;
        const char *last = at;
        while (last < end && !strchr(are_built_in ? ",>*&(" : ",>*& ", *last))
            last = starts(past(last), " const::") ? past(last) + strlen(" const") : past(last);
        struct rh_buffer type = {0};
        render(&type, at, RH_MIN(last, end), -1, false);
        if (type.bytes && !lists(out, first, type.bytes))
            rh_buffer_printf(out, ", %s", type.bytes);
        rh_buffer_finish(&type);
        at = RH_MAX(at, last - 1);
    }
}

static char *shorten(const char *plain)
{
    if (strlen(plain) <= RH_SHORT_NAME && !strstr(plain, "(lambda at "))
        return strdup(plain);
    struct rh_buffer text = {0};
    for (int levels = DEEPEST; levels >= 0 && (!text.size || text.size > RH_SHORT_NAME); levels--) {
        rh_buffer_finish(&text);
        render(&text, plain, plain + strlen(plain), levels, true);
    }
    /* The outermost function is often a library's launcher, which says least. */
    char *arguments = text.size > RH_SHORT_NAME ? strchr(text.bytes, '<') : NULL;
    char *colon = arguments ? memrchr(text.bytes, ':', arguments - text.bytes) : NULL;
    const char *kept = colon ? colon + 1 : text.size ? text.bytes : plain;
    char *result = strlen(kept) > RH_SHORT_NAME ? rh_format("%.*s...", RH_SHORT_NAME - 3, kept) : strdup(kept);
    rh_buffer_finish(&text);
    return result;
}

char *rh_short_name(const char *name)
{
    char *plain = rh_demangle(name);
    if (plain && starts(plain, "_Z") && strlen(plain) > RH_SHORT_NAME) {
        free(plain);
        plain = outline(name);
    }
    char *result = plain ? shorten(plain) : NULL;
    free(plain);
    return result;
}

bool rh_kernel_name_matches(const char *pattern, const char *name)
{
    bool is_mangled = starts(name, "_Z");
    char *outlined = is_mangled ? outline(name) : NULL;
    const char *plain = outlined ? outlined : name;
    struct rh_buffer bare = {0};
    render(&bare, plain, plain + strlen(plain), -1, true);
    bool matches = rh_pattern_matches(pattern, plain) || rh_pattern_matches(pattern, bare.bytes);
    rh_buffer_finish(&bare);
    free(outlined);
    return matches;
}

/* The word at which `name` parts from `other`. */
static size_t parting(const char *name, const char *other)
{
    size_t at = 0;
    while (name[at] && name[at] == other[at])
        at++;
    while (at && word_length(name + at - 1) && (word_length(name + at) || word_length(other + at)))
        at--;
    return at;
}

/* Two names that come out alike part at some word, and each then shows its own. */
static char *told_apart(char *const *plain, char *const *brief, size_t count, size_t own)
{
    const char *name = plain[own];
    size_t length = strlen(name);
    bool *parts = calloc(length + 1, sizeof *parts);
    if (!parts)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!strcmp(brief[i], brief[own]) && strcmp(plain[i], name) != 0)
            parts[parting(name, plain[i])] = true;
    struct rh_buffer text = {0};
    rh_buffer_printf(&text, "%s", brief[own]);
    size_t bare = text.size;
    for (size_t at = 0; at < length; at++)
        if (parts[at])
            rh_buffer_printf(&text, "%s%.*s", text.size == bare ? " [" : ", ",
                             (int)RH_MIN(RH_MAX(word_length(name + at), 1), LONGEST_WORD), name + at);
    rh_buffer_printf(&text, "%s", text.size == bare ? "" : "]");
    free(parts);
    return text.bytes;
}

bool rh_short_names(const char *const *names, size_t count, char **results)
{
    char **plain = calloc(2 * count + 1, sizeof *plain), **brief = plain ? plain + count : NULL;
    bool complete = plain;
    for (size_t i = 0; complete && i < count; i++)
        complete = (plain[i] = rh_demangle(names[i])) && (brief[i] = rh_short_name(names[i]));
    for (size_t i = 0; complete && i < count; i++)
        complete = (results[i] = told_apart(plain, brief, count, i)) != NULL;
    for (size_t i = 0; plain && i < 2 * count; i++)
        free(plain[i]);
    free(plain);
    return complete;
}
