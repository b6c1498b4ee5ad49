/* Finds a kernel's reads of bytes that nothing has written. */
#include "check/run.h"

const char *rh_check_explain_unwritten(size_t unwritten, size_t size)
{
    return unwritten == size ? "that nothing has written" : "of which some have not been written";
}

bool rh_check_all_marked(const uint8_t *marks, size_t size)
{
    uint32_t word;
    if (size != sizeof word)
        return !memchr(marks, 0, size);
    memcpy(&word, marks, sizeof word);
    return word == 0x01010101;
}

void rh_check_marks(const struct rh_check_block *state, const struct rh_check_site *site,
                    struct rh_check_region *region, uint32_t thread, uintptr_t address)
{
    size_t offset = address - region->start;
    if (rh_check_all_marked(region->marks + offset, site->size))
        return;
    size_t unwritten = site->need ? rh_check_count_unwritten(region, offset, site->size) : 0;
    if (unwritten == site->size || (unwritten && site->need == RH_NEEDS_ALL))
        rh_check_record_at(state, site, thread,
                           (struct rh_check_fault){.kind = RH_CHECK_UNINITIALIZED,
                                                   .problem = rh_check_explain_unwritten(unwritten, site->size),
                                                   .size = site->size,
                                                   .memory = rh_check_describe(region, address, address)});
    if (site->action != RH_ACTION_READ)
        memset(region->marks + offset, 1, site->size);
}
