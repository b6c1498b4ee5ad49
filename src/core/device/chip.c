#include "core/device/chip.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/fork.h"
#include "core/device/device.h"
#include "util/log.h"

/* For each chip and each warp size, the modules with kernels that can run so. */
struct poll {
    size_t votes[RH_MAX_CHIPS][2];
    size_t old_votes[2];   /* of those that predate chips */
    unsigned architecture; /* the highest */
    size_t weight;         /* of the next module */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
RH_FORGET_AT_FORK(lock);
enum state { OPEN, SETTLED, MISNAMED };
static _Atomic enum state state;
static struct rh_chip_choice settled;
static const char *cause; /* of the choice, for a message */

static void vote(const struct rh_object_list *list, const void *image, void *context)
{
    (void)image;
    struct poll *poll = context;
    for (const struct rh_object_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        size_t *votes = entry->chip ? poll->votes[entry->chip - rh_chips] : poll->old_votes;
        votes[entry->wavefront_size == 64] += entry->has_kernels ? poll->weight : 0;
        poll->architecture = RH_MAX(poll->architecture, entry->architecture);
    }
}

static unsigned wanted_warp_size(void)
{
    const char *text = getenv("ROSEHIP_WARP_SIZE");
    if (!text || !*text)
        return 0;
    if (strcmp(text, "32") != 0 && strcmp(text, "64") != 0)
        rh_log_error("ROSEHIP_WARP_SIZE is '%s', not 32 or 64; using 32", text);
    return strcmp(text, "64") ? 32 : 64;
}

const struct rh_chip *rh_real_chip(void)
{
    const char *kind = getenv("ROSEHIP_DEVICE");
    const struct rh_target *target =
        kind && !strcmp(kind, "amd") && rh_device_count() ? &rh_device_at(0)->info.target : NULL;
    return target && target->kind == RH_TARGET_AMD ? rh_chip_named(target->processor) : NULL;
}

/* How well a chip and a warp size suit a real chip: its own best, and then one whose warps fill its waves. */
static size_t kinship(const struct rh_chip *chip, unsigned size, const struct rh_chip *real)
{
    return real ? 2 * (chip == real) + (size == real->warp_size) : 0;
}

/* The most modules win, then what suits the real chip, then the warp size that is wanted, and then the order of the
 * chips. */
static bool elect(const struct poll *poll, const struct rh_chip *named, const struct rh_chip *real, unsigned wanted)
{
    size_t best = 0;
    for (size_t i = 0; i < rh_chip_count; i++)
        for (unsigned size = 32; size <= 64; size *= 2) {
            size_t own = poll->votes[i][size == 64];
            size_t score =
                8 * (own + poll->old_votes[size == 64]) + 2 * kinship(&rh_chips[i], size, real) + (size == wanted);
            if (own && score > best && (!named || named == &rh_chips[i])) {
                best = score;
                settled = (struct rh_chip_choice){.chip = &rh_chips[i], .warp_size = size};
            }
        }
    return best;
}

static bool choose(const struct rh_object_list *loading, const struct rh_chip *real)
{
    const char *name = getenv("ROSEHIP_CHIP"), *reason;
    const struct rh_chip *usual = rh_default_chip(&reason), *named = name && *name ? usual : NULL;
    if (!usual) {
        rh_log_error("%s", reason);
        return false;
    }
    struct poll poll = {.weight = 2};
    rh_modules_survey(vote, &poll);
    poll.weight = 1; /* so that it cannot outvote the program's own */
    if (loading)
        vote(loading, NULL, &poll);
    unsigned wanted = wanted_warp_size();
    cause = named ? "as ROSEHIP_CHIP says" : "like other code in this program";
    if (!elect(&poll, named, real, wanted)) {
        bool is_old = !named && poll.old_votes[0] + poll.old_votes[1];
        settled.chip = is_old ? NULL : real && !named ? real : usual;
        settled.warp_size = poll.old_votes[1] ? 64 : is_old ? 32 : settled.chip->warp_size;
        cause = named || is_old ? cause : "since the program asked about it before it loaded any kernel";
    }
    settled.cpu_warp_size = wanted && !poll.architecture ? wanted : settled.warp_size;
    settled.architecture = poll.architecture;
    return true;
}

const struct rh_chip_choice *rh_chip_settle(const struct rh_object_list *loading)
{
    const struct rh_chip *real = state == OPEN ? rh_real_chip() : NULL;
    pthread_mutex_lock(&lock);
    if (state == OPEN)
        state = choose(loading, real) ? SETTLED : MISNAMED;
    pthread_mutex_unlock(&lock);
    return rh_chip_if_settled();
}

const struct rh_chip_choice *rh_chip_if_settled(void)
{
    return state == SETTLED ? &settled : NULL;
}

static void explain(const struct rh_chip_choice *choice, const struct rh_object_list *list)
{
    const struct rh_chip *chip = choice->chip ? choice->chip : rh_chips;
    const struct rh_object_entry *first = list->entries;
    struct rh_buffer built = {0};
    rh_chip_set chips = 0;
    for (const struct rh_object_entry *entry = first; entry < first + list->count; entry++)
        chips |= entry->chip ? rh_chip_bit(entry->chip) : 0;
    rh_chips_print(chips, &built);
    rh_buffer_printf(&built, "%s%u-lane warps", chips ? " with " : "", first->wavefront_size);
    const char *flag = choice->warp_size > chip->warp_size ? " -mwavefrontsize64"
                       : chips & rh_chip_bit(chip)         ? " and without -mwavefrontsize64"
                                                           : "";
    rh_log_error("a module was compiled for %s, but the device is %s with %u-lane warps, %s. Compile it with "
                 "--offload-arch=%s%s%s%s",
                 built.failed ? "another chip" : built.bytes, chip->name, choice->warp_size, cause, chip->name, flag,
                 chips & ~rh_chip_bit(chip) ? ", or set ROSEHIP_CHIP=" : "",
                 chips & ~rh_chip_bit(chip) ? rh_first_chip(chips & ~rh_chip_bit(chip))->name : "");
    rh_buffer_finish(&built);
}

const struct rh_object_entry *rh_chip_pick(const struct rh_chip_choice *choice, const struct rh_object_list *list)
{
    const struct rh_chip *chip = choice->chip ? choice->chip : rh_chips;
    for (const struct rh_object_entry *entry = list->entries; entry < list->entries + list->count; entry++)
        if ((!entry->chip || entry->chip == chip) && entry->wavefront_size == choice->warp_size)
            return entry;
    if (!list->entries->has_kernels)
        return list->entries;
    explain(choice, list);
    return NULL;
}
