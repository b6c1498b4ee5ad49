/* Undoes what clang does to a template. It writes an operand as $1 or ${1}, braces and bars as $(, $| and $), and a
 * dollar as $$. It takes %r1 for an operand with a modifier, ${1:r}. A dollar becomes %, since toolchain/respell.c
 * writes the one for the other. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/inline_ptx/syntax/scanner.h"
#include "compiler/inline_ptx/syntax/syntax.h"

struct output {
    struct rh_arena *arena;
    char *text;
    size_t size;
};

static void add(struct output *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        RH_PUSH(out->arena, out->text, out->size, text[i]);
}

/* `text` follows the dollar. Returns the rest. */
static const char *add_operand(struct output *out, const char *text, const struct rh_ptx_statement *statement)
{
    bool is_braced = *text == '{';
    const char *digits = text + is_braced, *end = digits + strspn(digits, DIGITS);
    size_t number = end == digits ? SIZE_MAX : strtoul(digits, NULL, 10);
    bool has_modifier = is_braced && *end == ':' && end[1];
    if (!has_modifier && number < statement->operand_count && statement->operands[number].is_constant) {
        char constant[24];
        add(out, constant, snprintf(constant, sizeof constant, "%" PRId64, statement->operands[number].constant));
    } else {
        add(out, "%", 1);
        add(out, end + 1, has_modifier); /* of ${:uid} too: a label is its statement's own anyway */
        add(out, digits, end - digits);
    }
    return is_braced && strchr(end, '}') ? strchr(end, '}') + 1 : end;
}

static size_t comment_length(const char *text)
{
    if (!strncmp(text, "//", 2))
        return strcspn(text, "\n");
    const char *end = strncmp(text, "/*", 2) ? NULL : strstr(text + 2, "*/");
    return end ? end + 2 - text : 0;
}

const char *rh_ptx_restore(struct rh_arena *arena, const char *template, const struct rh_ptx_statement *statement)
{
    static const char escaped[] = "(|)$", meant[] = "{|}%";
    struct output out = {.arena = arena};
    for (const char *at = template; *at;) {
        if (comment_length(at)) {
            add(&out, " ", 1);
            at += comment_length(at);
        } else if (*at != '$') {
            add(&out, at, 1);
            at += strncmp(at, "%%", 2) ? 1 : 2; /* as a statement with no operands keeps it */
        } else if (at[1] && strchr(escaped, at[1])) {
            add(&out, meant + (strchr(escaped, at[1]) - escaped), 1);
            at += 2;
        } else {
            at = add_operand(&out, at + 1, statement);
        }
    }
    add(&out, "", 1);
    return out.text;
}
