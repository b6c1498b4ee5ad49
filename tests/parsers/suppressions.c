/* A suppression file, and its patterns against its own lines. */
#include "check/suppressions.h"

#include "target.h"
#include "util/pattern.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_of(data, size);
    struct rh_check_suppressions list = {0};
    rh_check_suppressions_parse(&list, "file", text, size);
    free(text);
    for (const struct rh_check_suppression *entry = list.entries; entry && entry < list.entries + list.count; entry++) {
        HOLDS(entry->kinds && *entry->pattern && !strpbrk(entry->text, "\r\n"));
        HOLDS(!entry->is_id || strlen(entry->pattern) == RH_CHECK_ID_DIGITS);
        HOLDS(rh_pattern_matches(entry->pattern, entry->text) || strpbrk(entry->pattern, "^$"));
    }
    rh_check_suppressions_finish(&list);
    return 0;
}
