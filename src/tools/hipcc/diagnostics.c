/* All passes read all of a source, so most of what clang says comes again. A diagnostic here is a warning, error
 * or remark, with the trail of includes before it and the source lines and notes after it. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "tools/hipcc/driver.h"

struct printer {
    struct rh_words seen; /* the first lines of this pass's diagnostics */
    const char *trail;    /* where the includes that lead to the next line start, or NULL */
    bool repeating;       /* within a diagnostic that was printed before */
};

/* A copy of the line without its colours. */
static void strip_colours(const char *line, size_t length, struct rh_buffer *plain)
{
    plain->size = 0;
    rh_buffer_append(plain, "", 0);
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '\033')
            i += strcspn(line + i, "m\n");
        else
            rh_buffer_append(plain, line + i, 1);
    }
}

static bool is_excerpt(const char *line)
{
    size_t margin = strspn(line, " 0123456789");
    return margin && line[margin] == '|';
}

static bool opens_diagnostic(const char *line)
{
    static const char *const marks[] = {"error: ", "warning: ", "remark: "};
    const char *note = strstr(line, "note: ");
    for (size_t i = 0; i < RH_COUNT(marks) && !is_excerpt(line); i++) {
        const char *mark = strstr(line, marks[i]);
        if (mark && (!note || mark < note))
            return true;
    }
    return false;
}

/* "2 warnings generated when compiling for host." would miscount. */
static bool is_tally(const char *line)
{
    return isdigit((unsigned char)*line) && strstr(line, " generated") && !is_excerpt(line) && !strchr(line, ':');
}

static void print_pass(struct printer *printer, const char *text, const struct rh_words *earlier)
{
    struct rh_buffer plain = {0};
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        strip_colours(text, length, &plain);
        const char *line = plain.failed ? "" : plain.bytes, *start = printer->trail ? printer->trail : text;
        printer->trail = strstr(line, "In file included from ") == line ? start : NULL;
        if (opens_diagnostic(line)) {
            printer->repeating = rh_words_has(earlier, line);
            if (!printer->repeating)
                rh_words_add(&printer->seen, line);
        }
        if (is_tally(line)) {
            printer->repeating = false;
            if (*text == '\033')
                fputs("\033[0m", stderr);
        } else if (!printer->trail && !printer->repeating) {
            fwrite(start, 1, (size_t)(text + length - start), stderr);
        }
    }
    rh_buffer_finish(&plain);
}

void print_diagnostics(struct rh_words *seen, const char *text)
{
    struct printer printer = {0};
    print_pass(&printer, text, seen);
    rh_words_extend(seen, &printer.seen);
    rh_words_finish(&printer.seen);
}
