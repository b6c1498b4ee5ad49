#include "util/pattern.h"

#include <string.h>

bool rh_pattern_matches(const char *pattern, const char *text)
{
    if (!text || !*text)
        return false;
    bool is_tied = *pattern == '^';
    const char *end = pattern + strlen(pattern), *text_end = text + strlen(text);
    pattern += is_tied;
    bool ends = end > pattern && end[-1] == '$';
    for (end -= ends;; is_tied = false) {
        const char *star = memchr(pattern, '*', end - pattern);
        size_t length = (star ? star : end) - pattern, left = text_end - text;
        if (length > left)
            return false;
        if (!star && ends)
            return (!is_tied || length == left) && !memcmp(text_end - length, pattern, length);
        const char *found = memmem(text, is_tied ? length : left, pattern, length);
        if (!found || !star)
            return found;
        text = found + length;
        pattern = star + 1;
    }
}
