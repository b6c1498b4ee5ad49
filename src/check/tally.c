#include "check/tally.h"

#include "check/options.h"

static void add_count(struct rh_buffer *text, size_t count, const char *one, const char *several)
{
    if (count)
        rh_buffer_printf(text, ", %zu %s", count, count == 1 ? one : several);
}

void rh_check_format_tally(struct rh_buffer *text, const struct rh_check_tally *tally)
{
    if (tally->faults)
        rh_buffer_printf(text, "%zu fault%s found", tally->faults, tally->faults == 1 ? "" : "s");
    else
        rh_buffer_printf(text, "no faults found");
    if (tally->faults && rh_check_options.baseline)
        rh_buffer_printf(text, " and accepted in %s", rh_check_options.baseline);
    add_count(text, tally->notes, "note", "notes");
    add_count(text, tally->suppressed, "suppressed", "suppressed");
    add_count(text, tally->unused, "suppression unused", "suppressions unused");
    add_count(text, tally->unchecked, "kernel not checked", "kernels not checked");
}
