#include "check/kinds.h"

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

const char *const rh_check_meanings[RH_CHECK_KINDS] = {
    [RH_CHECK_OUT_OF_BOUNDS] = "An access outside its variable or allocation.",
    [RH_CHECK_USE_AFTER_FREE] = "A use of memory that has been freed.",
    [RH_CHECK_MISALIGNED] = "An access at an address that a GPU would fault on.",
    [RH_CHECK_UNINITIALIZED] = "A use of memory that nothing has written.",
    [RH_CHECK_RACE] = "Two accesses, one of them a write, that nothing orders.",
    [RH_CHECK_LANE_RACE] = "An exchange between lanes of one warp that only lockstep orders.",
    [RH_CHECK_BARRIER_DIVERGENCE] = "Threads that must meet at a barrier or a warp function, and do not.",
    [RH_CHECK_DEADLOCK] = "Work that can make no more progress.",
    [RH_CHECK_HOST_ACCESS] = "An access by the host to device memory.",
    [RH_CHECK_LEAK] = "Memory that is never freed.",
};

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && !memcmp(text, word, length);
}

uint32_t rh_check_kinds_named(const char *word, size_t length)
{
    for (int kind = 0; kind < RH_CHECK_KINDS; kind++)
        if (is_word(word, length, rh_check_names[kind]))
            return kind == RH_CHECK_RACE ? RH_CHECKS_RACES : 1u << kind;
    return is_word(word, length, "all") ? RH_CHECKS_ALL : is_word(word, length, "memory") ? RH_CHECKS_MEMORY : 0;
}
