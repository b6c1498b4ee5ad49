#include "check/suppressions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "check/kinds.h"
#include "util/file.h"
#include "util/log.h"

enum { LARGEST_FILE = 64 << 20, LONGEST_QUOTE = 60 };

static const char byte_order_mark[] = "\xef\xbb\xbf", top[] = "_top";

struct span {
    const char *start, *end;
};

static int length_of(struct span span)
{
    return (int)(span.end - span.start);
}

static bool starts(struct span span, const char *word)
{
    return (size_t)length_of(span) >= strlen(word) && !memcmp(span.start, word, strlen(word));
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static struct span trim(struct span span)
{
    while (span.start < span.end && is_blank(*span.start))
        span.start++;
    while (span.start < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

/* Files that were joined may have a mark at the start of any line. A lambda's name has a # with no blank before it. */
static struct span without_comment(struct span line)
{
    line.start += starts(line, byte_order_mark) ? strlen(byte_order_mark) : 0;
    const char *at = line.start;
    while (at < line.end && (*at != '#' || (at > line.start && !is_blank(at[-1]))))
        at++;
    return trim((struct span){line.start, at});
}

static bool has_text(struct span span, const char *text)
{
    return memmem(span.start, length_of(span), text, strlen(text));
}

/* These return what is wrong, or NULL. */

static const char *read_kind(struct span kind, struct rh_check_suppression *entry)
{
    entry->is_top = (size_t)length_of(kind) > strlen(top) && !memcmp(kind.end - strlen(top), top, strlen(top));
    size_t length = length_of(kind) - (entry->is_top ? strlen(top) : 0);
    entry->kinds = length == 1 && *kind.start == '*' ? RH_CHECKS_ALL : rh_check_kinds_named(kind.start, length);
    if (!entry->kinds)
        return "does not start with a kind of fault; they are " RH_CHECK_KIND_LIST;
    entry->kinds &= ~RH_CHECKS(DEADLOCK);
    return entry->kinds ? NULL : "cannot be honoured, since a launch that deadlocks has failed";
}

static const char *read_pattern(struct span pattern, struct rh_check_suppression *entry)
{
    if (pattern.start == pattern.end)
        return "has no pattern after its colon; * matches every fault of the kind";
    if (has_text(pattern, "\xc2\xa0") || has_text(pattern, "\xe2\x80") || has_text(pattern, byte_order_mark))
        return "has a typographic or invisible character, such as a no-break space";
    if (*pattern.start == '"' || *pattern.start == '\'')
        return "has its pattern in quotes, which no name has";
    if (!(entry->is_id = starts(pattern, RH_CHECK_ID_PREFIX)))
        return NULL;
    int digits = 0;
    for (const char *at = pattern.start + strlen(RH_CHECK_ID_PREFIX); at < pattern.end; at++)
        digits += strchr("0123456789abcdef", *at) ? 1 : RH_CHECK_ID_DIGITS + 1;
    return digits == RH_CHECK_ID_DIGITS ? NULL : "has an id that is not 16 of the digits 0 to 9 and a to f";
}

static const char *add_entry(struct rh_check_suppressions *list, const char *path, unsigned number, struct span line)
{
    const char *colon = memchr(line.start, ':', length_of(line));
    if (!colon)
        return "has no colon; an entry is KIND:PATTERN, as in race:my_kernel";
    struct rh_check_suppression entry = {0};
    struct span pattern = trim((struct span){colon + 1, line.end});
    const char *wrong = read_kind(trim((struct span){line.start, colon}), &entry);
    if (wrong || (wrong = read_pattern(pattern, &entry)))
        return wrong;
    /* The array doubles at each power of two. */
    bool is_full = !(list->count & (list->count - 1));
    void *entries = is_full ? realloc(list->entries, RH_MAX(2 * list->count, 1) * sizeof entry) : list->entries;
    list->entries = entries ? entries : list->entries;
    if (!entries || !(entry.text = rh_format("%s:%u: %.*s", path, number, length_of(line), line.start)))
        return "does not fit in memory";
    entry.pattern = entry.text + strlen(entry.text) - (entry.is_id ? RH_CHECK_ID_DIGITS : length_of(pattern));
    list->entries[list->count++] = entry;
    return NULL;
}

bool rh_check_suppressions_parse(struct rh_check_suppressions *list, const char *path, const char *text, size_t size)
{
    const char *end = text + size;
    for (unsigned number = 1; text < end; number++) {
        struct span line = {text, text};
        while (line.end < end && *line.end != '\n' && *line.end != '\r')
            line.end++;
        if (memchr(line.start, 0, length_of(line)) || starts(line, "\xff\xfe") || starts(line, "\xfe\xff")) {
            rh_log_error("%s:%u: this is UTF-16, or no text at all; save the file as UTF-8", path, number);
            return false;
        }
        text = line.end + (starts((struct span){line.end, end}, "\r\n") ? 2 : line.end < end);
        line = without_comment(line);
        const char *wrong = line.start < line.end ? add_entry(list, path, number, line) : NULL;
        if (wrong) {
            rh_log_error("%s:%u: '%.*s' %s", path, number, RH_MIN(length_of(line), LONGEST_QUOTE), line.start, wrong);
            return false;
        }
    }
    return true;
}

/* Another process may be adding to it. */
bool rh_check_suppressions_read(struct rh_check_suppressions *list, const char *path)
{
    struct rh_buffer text = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0)
        flock(file, LOCK_SH);
    bool is_read = file >= 0 && rh_file_read_descriptor(file, LARGEST_FILE, &text);
    if (!is_read)
        rh_log_error("cannot read the suppressions in %s: %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    is_read = is_read && rh_check_suppressions_parse(list, path, text.bytes ? text.bytes : "", text.size);
    rh_buffer_finish(&text);
    return is_read;
}

void rh_check_suppressions_finish(struct rh_check_suppressions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->entries[i].text);
    free(list->entries);
    *list = (struct rh_check_suppressions){0};
}
