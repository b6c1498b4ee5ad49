/* What the user asks for, and the start of a checked process. */
#include <stdlib.h>

#include "check/check.h"
#include "check/region.h"
#include "check/report.h"
#include "util/log.h"

uint32_t rh_check_kinds;

const char *const rh_check_names[RH_CHECK_KINDS] = {
    [RH_CHECK_OUT_OF_BOUNDS] = "out-of-bounds",
    [RH_CHECK_USE_AFTER_FREE] = "use-after-free",
    [RH_CHECK_MISALIGNED] = "misaligned",
    [RH_CHECK_UNINITIALIZED] = "uninitialized",
    [RH_CHECK_RACE] = "race",
    [RH_CHECK_LANE_RACE] = "lane-race",
    [RH_CHECK_BARRIER_DIVERGENCE] = "barrier-divergence",
    [RH_CHECK_DEADLOCK] = "deadlock",
    [RH_CHECK_HOST_ACCESS] = "host-access",
    [RH_CHECK_LEAK] = "leak",
};

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && !memcmp(text, word, length);
}

static uint32_t kinds_named(const char *text, size_t length)
{
    for (int kind = 0; kind < RH_CHECK_KINDS; kind++)
        if (is_word(text, length, rh_check_names[kind]))
            return kind == RH_CHECK_RACE ? RH_CHECKS_RACES : 1u << kind;
    return is_word(text, length, "all") ? RH_CHECKS_ALL : is_word(text, length, "memory") ? RH_CHECKS_MEMORY : 0;
}

bool rh_check_parse(const char *list, uint32_t *kinds)
{
    *kinds = 0;
    do {
        size_t length = strcspn(list, ",");
        if (!kinds_named(list, length)) {
            rh_log_error(
                "there is no check named '%.*s': the kinds are out-of-bounds, use-after-free, misaligned, "
                "uninitialized (those four are 'memory'), race, barrier-divergence, host-access and leak, or 'all'",
                (int)length, list);
            return false;
        }
        *kinds |= kinds_named(list, length);
        list += length;
    } while (*list++);
    return true;
}

bool rh_check_start(void)
{
    const char *list = getenv("ROSEHIP_CHECK"), *device = getenv("ROSEHIP_DEVICE");
    uint32_t kinds;
    if (!list || !*list || !strcmp(list, "0"))
        return true;
    if (!rh_check_parse(list, &kinds))
        return false;
    if (device && *device && strcmp(device, "cpu") != 0) {
        rh_log_error("ROSEHIP_CHECK works on the CPU alone, but ROSEHIP_DEVICE is \"%s\"", device);
        return false;
    }
    if (!rh_check_arena_init() || !rh_check_outcome_init())
        return false;
    rh_check_kinds = kinds;
    if (kinds & RH_CHECKS(HOST_ACCESS))
        rh_check_watch_host();
    return true;
}
