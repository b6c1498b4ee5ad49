/* Finds the host's writes to a page that cannot be protected, since some of its bytes are the host's to use. A write
 * shows only at the next command or wait, and only if it changed something. */
#include <stdlib.h>

#include "check/watch.h"

struct witness {
    struct rh_check_claim claim; /* from the first byte that was touched to the last */
    unsigned char *copy;         /* followed by a mask, which is set in each byte that was touched */
};

static struct witness witnesses[RH_CHECK_CLAIMS];
static size_t count;

static void drop(size_t index)
{
    free(witnesses[index].copy);
    memmove(&witnesses[index], &witnesses[index + 1], (--count - index) * sizeof *witnesses);
}

void rh_check_drop_witnesses(bool (*matches)(const struct rh_check_claim *claim, const void *context),
                             const void *context)
{
    for (size_t i = count; i--;)
        if (matches(&witnesses[i].claim, context))
            drop(i);
}

/* A later command of the same stream outlasts the earlier. */
static bool replaces(const struct witness *later, const struct witness *earlier)
{
    const struct rh_check_claim *a = &later->claim, *b = &earlier->claim;
    return a->hand == b->hand && a->start == b->start && a->size == b->size &&
           !memcmp(later->copy + a->size, earlier->copy + a->size, a->size);
}

void rh_check_add_witness(const struct rh_check_claim *claim, const uint64_t *touched)
{
    size_t first = 0, end = claim->size / 64;
    while (first < end && !touched[first])
        first++;
    while (first < end && !touched[end - 1])
        end--;
    if (first == end)
        return;
    first = 64 * first + __builtin_ctzll(touched[first]);
    end = 64 * end - __builtin_clzll(touched[end - 1]);
    struct witness witness = {*claim, malloc(2 * (end - first))};
    if (!witness.copy)
        return;
    witness.claim.start += first;
    witness.claim.size = end - first;
    for (size_t at = first; at < end; at++)
        witness.copy[witness.claim.size + at - first] = touched[at / 64] >> at % 64 & 1;
    for (size_t i = count; i--;)
        if (replaces(&witness, &witnesses[i]))
            drop(i);
    if (count == RH_COUNT(witnesses))
        drop(0);
    witnesses[count++] = witness;
}

void rh_check_brief_witnesses(void)
{
    for (size_t i = count; i--;) {
        struct witness *witness = &witnesses[i];
        if (witness->claim.age++ < RH_CHECK_OLDEST_CLAIM)
            memcpy(witness->copy, (const void *)witness->claim.start, witness->claim.size);
        else
            drop(i);
    }
}

bool rh_check_record_host_race(const struct rh_check_claim *claim, uintptr_t address, struct rh_check_party host,
                               bool is_past)
{
    static const char *const problems[][2] = {
        {"that races with a write which the host has not waited for",
         "that races with a read which the host has not waited for"},
        {"before this call, that races with a write which the host has not waited for",
         "before this call, that races with a read which the host has not waited for"}};
    const struct rh_check_region *region = claim->region;
    struct rh_check_fault fault = {
        .kind = RH_CHECK_RACE, .party = host, .memory = rh_check_describe(region, address, address)};
    if (!rh_check_region_holds(region, address, 1))
        return false;
    if (!rh_check_find_unawaited(region, address, 1, !strcmp(host.action, "write"), &fault.other))
        fault.other = claim->updater;
    if (!fault.other.action)
        return false;
    fault.problem = problems[is_past][!strcmp(fault.other.action, "read")];
    rh_check_record(&fault);
    return true;
}

/* Returns the size if nothing that was touched has changed. */
static size_t find_change(const struct witness *witness)
{
    const unsigned char *now = (const void *)witness->claim.start, *mask = witness->copy + witness->claim.size;
    size_t at = memcmp(now, witness->copy, witness->claim.size) ? 0 : witness->claim.size;
    while (at < witness->claim.size && !(mask[at] && now[at] != witness->copy[at]))
        at++;
    return at;
}

bool rh_check_hear_witnesses(void)
{
    size_t before = count;
    for (size_t i = count; i--;) {
        const struct rh_check_claim *claim = &witnesses[i].claim;
        size_t at = find_change(&witnesses[i]);
        if (at == claim->size)
            continue;
        struct rh_check_party host = {.action = "write", .agent = "the host", .place = rh_check_place_here(NULL)};
        rh_check_record_host_race(claim, claim->start + at, host, true);
        drop(i);
    }
    return count != before;
}
