/* Says which lines a fault is to be known by, and whether it counts. */
#include <stdlib.h>

#include "check/check.h"
#include "check/options.h"
#include "check/outcome.h"
#include "check/source.h"
#include "util/pattern.h"
#include "util/short_name.h"

/* A line and its caller. The host has so many ways to a line that more would flood. */
enum { HOST_TRAIL = 2 };

/* A library's kernel that goes wrong in the program's memory was most likely given the wrong memory. What goes wrong in
 * its own variables, or among its own threads, is the same fault wherever it is launched. */
static bool may_blame_launch(const struct rh_check_fault *fault)
{
    if (fault->kind == RH_CHECK_LANE_RACE || fault->kind == RH_CHECK_BARRIER_DIVERGENCE)
        return false;
    return !fault->memory.sort || (fault->memory.made && fault->memory.made->stack);
}

/* The party's own stack, or that of its launch. */
static struct rh_check_place *leading_stack(const struct rh_check_fault *fault, const struct rh_check_party *party)
{
    enum rh_check_owner owner = rh_check_owner_of(rh_check_blame(party->place));
    bool leads = owner != RH_OWNER_USER && owner != RH_OWNER_NOBODY && may_blame_launch(fault) &&
                 rh_check_owner_of(rh_check_blame(party->launch)) == RH_OWNER_USER;
    return leads ? party->launch : party->place;
}

struct rh_check_place *rh_check_headline(const struct rh_check_fault *fault, const struct rh_check_party *party)
{
    return rh_check_blame(leading_stack(fault, party));
}

static bool is_same_line(const struct rh_check_place *a, const struct rh_check_place *b)
{
    const struct rh_check_file *first = rh_check_file_of(a), *second = rh_check_file_of(b);
    return first && second && a->line == b->line && !strcmp(first->path, second->path);
}

/* A recursion passes its lines many times. */
static void extend(struct rh_check_trail *trail, struct rh_check_place *line)
{
    for (unsigned i = 0; i < trail->count; i++)
        if (is_same_line(trail->lines[i], line))
            return;
    trail->lines[trail->count++] = line;
}

static struct rh_check_trail trail_of(const struct rh_check_fault *fault, const struct rh_check_party *party)
{
    struct rh_check_place *line = rh_check_headline(fault, party);
    struct rh_check_trail trail = {.lines = {line}, .count = line != NULL};
    unsigned most = line && line->address ? HOST_TRAIL : RH_CHECK_TRAIL;
    /* Where only kernels have lines, as with nvcc's -lineinfo, an address still tells one launch from another. */
    if (rh_check_owner_of(line) == RH_OWNER_LIBRARY && may_blame_launch(fault) &&
        rh_check_owner_of(rh_check_blame(party->launch)) == RH_OWNER_USER_WITHOUT_LINE)
        extend(&trail, rh_check_blame(party->launch));
    if (rh_check_owner_of(line) == RH_OWNER_USER)
        while ((line = line->caller) && trail.count < most)
            if (rh_check_owner_of(line) == RH_OWNER_USER)
                extend(&trail, line);
    return trail;
}

/* If two accesses part ways inside a function, the fault is that function's, whoever calls it. */
void rh_check_find_trails(const struct rh_check_fault *fault, struct rh_check_trail trails[static 2])
{
    const struct rh_check_trail *a = &trails[0], *b = &trails[1];
    trails[0] = trail_of(fault, &fault->party);
    trails[1] = trail_of(fault, &fault->other);
    unsigned common = 0, least = RH_MIN(a->count, b->count);
    while (common < least && is_same_line(a->lines[a->count - 1 - common], b->lines[b->count - 1 - common]))
        common++;
    for (int i = 0; i < 2 && common < least; i++)
        trails[i].count -= common;
}

/* Identities */

enum measure { HEADLINE, LINES, TEXTS };

/* The host's functions are left out, since how much of their names is known depends on what was inlined. */
static void add_line(struct rh_buffer *text, const struct rh_check_place *place, enum measure measure)
{
    const struct rh_check_file *file = rh_check_file_of(place);
    char *function = measure == TEXTS && (!file || !place->address) ? rh_check_function_of(place) : NULL;
    if (measure != TEXTS)
        rh_buffer_printf(text, "%s:%u\n", file ? file->path : place->address ? place->address : "", place->line);
    else
        rh_buffer_printf(text, "%s\n%s\n", file ? file->name : "", function ? function : "");
    if (measure == TEXTS && file)
        rh_check_place_essence(place, text);
    free(function);
}

static struct rh_digest digest_of_party(const struct rh_check_party *party, const struct rh_check_trail *trail,
                                        enum measure measure)
{
    struct rh_buffer text = {0};
    for (unsigned i = 0; i < trail->count && (!i || measure != HEADLINE); i++)
        add_line(&text, trail->lines[i], measure);
    if (!trail->count && party->action)
        rh_buffer_printf(&text, "%s\n%u", party->agent ? party->agent : party->kernel,
                         party->place && measure != TEXTS ? party->place->line : 0);
    struct rh_digest digest = rh_hash_bytes(text.bytes ? text.bytes : "", text.size);
    rh_buffer_finish(&text);
    return digest;
}

/* Which of a race's accesses came first depends on the schedule, and so does which pair of them is found. */
static struct rh_digest digest_of(const struct rh_check_fault *fault, const struct rh_check_trail trails[static 2],
                                  enum measure measure, bool with_access)
{
    struct rh_digest parties[] = {digest_of_party(&fault->party, &trails[0], measure),
                                  digest_of_party(&fault->other, &trails[1], measure)};
    bool swaps = memcmp(&parties[0], &parties[1], sizeof *parties) > 0;
    char *variable = with_access ? rh_check_variable_name(&fault->memory) : NULL;
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, rh_check_names[fault->kind]);
    rh_hash_add(&hash, &parties[swaps], sizeof *parties);
    rh_hash_add(&hash, &parties[!swaps], sizeof *parties);
    rh_hash_add_string(&hash, with_access && !fault->other.action ? fault->party.action : NULL);
    if (variable)
        rh_hash_add(&hash, variable, strcspn(variable, "<"));
    free(variable);
    return rh_hash_finish(&hash);
}

static struct rh_check_identity identify(const struct rh_check_fault *fault)
{
    struct rh_check_trail trails[2];
    rh_check_find_trails(fault, trails);
    struct rh_check_identity identity = {.headline = digest_of(fault, trails, HEADLINE, false),
                                         .report = digest_of(fault, trails, LINES, false),
                                         .fault = digest_of(fault, trails, LINES, true)};
    struct rh_digest lasting = digest_of(fault, trails, TEXTS, true);
    char digits[RH_DIGEST_TEXT_SIZE];
    rh_digest_format(&lasting, digits);
    memcpy(identity.id, digits, RH_CHECK_ID_DIGITS);
    return identity;
}

/* Suppressions */

static bool stack_matches(struct rh_check_place *stack, const struct rh_check_suppression *entry)
{
    for (struct rh_check_place *place = stack; place; place = place->caller) {
        if (rh_check_place_matches(place, entry->pattern))
            return true;
        if (entry->is_top && rh_check_owner_of(place) > RH_OWNER_SYSTEM)
            break;
    }
    return false;
}

/* Without lines, the kernel is the only function that is known. */
static bool party_matches(const struct rh_check_fault *fault, const struct rh_check_party *party,
                          const struct rh_check_suppression *entry)
{
    if (!party->action)
        return false;
    if (stack_matches(party->place, entry))
        return true;
    if (entry->is_top && rh_check_blame(party->place))
        return false;
    return (party->agent ? rh_pattern_matches(entry->pattern, party->agent)
                         : rh_kernel_name_matches(entry->pattern, party->kernel)) ||
           (leading_stack(fault, party) != party->place && stack_matches(party->launch, entry));
}

/* An id stands for one fault. Another with the same text, as in an overload, needs an entry of its own. */
static bool suppresses(const struct rh_check_suppression *entry, const struct rh_check_report *report)
{
    const struct rh_check_fault *fault = &report->fault;
    if (!(entry->kinds >> fault->kind & 1))
        return false;
    if (!entry->is_id)
        return party_matches(fault, &fault->party, entry) || party_matches(fault, &fault->other, entry);
    return !strcmp(entry->pattern, report->identity.id) &&
           (!entry->is_used || !memcmp(&entry->user, &report->identity.fault, sizeof entry->user));
}

static bool is_cudas(const struct rh_check_party *party)
{
    return party->place && party->place->is_cuda;
}

static bool is_note(const struct rh_check_fault *fault)
{
    enum rh_check_lane_races wish = rh_check_options.lane_races;
    if (fault->kind != RH_CHECK_LANE_RACE)
        return fault->is_note;
    return wish ? wish == RH_LANE_RACES_NOTE : !is_cudas(&fault->party) && !is_cudas(&fault->other);
}

void rh_check_give_verdict(struct rh_check_report *report)
{
    const struct rh_check_suppressions *list = &rh_check_options.suppressions;
    report->identity = identify(&report->fault);
    report->verdict = is_note(&report->fault) ? RH_VERDICT_NOTE : RH_VERDICT_FAULT;
    for (size_t i = 0; i < list->count && !report->suppression; i++) {
        struct rh_check_suppression *entry = &list->entries[i];
        if (!suppresses(entry, report))
            continue;
        entry->is_used = true;
        entry->user = report->identity.fault;
        report->suppression = entry;
        report->verdict = RH_VERDICT_SUPPRESSED;
    }
}
