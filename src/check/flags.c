/* Tells a launch's flags apart. sync.c knows that an access was released by *some* flag, and that a warp has read
 * *some* flag; this finds whether a chain of flags leads from the one to the other.
 *
 * A link says which warps of a block have read a flag, and which have set it. A lock that is taken a million times thus
 * needs a link for each block, where vector clocks would need a clock for each time. The order of the links is not
 * kept, and a search that runs long, or a graph that grows large, gives up. All of that can only hide a race. */
#include <pthread.h>
#include <stdlib.h>

#include "check/run.h"

enum { MOST_LINKS = 1 << 19, MOST_STEPS = 2048, LEAST_SLOTS = 64 };

#define EVERY_BLOCK UINT64_MAX

/* A flag is the link of a word with EVERY_BLOCK. In shared memory, a link is its own flag. */
struct rh_check_link {
    uintptr_t word;
    uint64_t block;
    struct rh_check_link *flag;
    struct rh_check_link *setters, *next_setter; /* of a flag, the latest first */
    struct rh_check_link *reads, *next_read;     /* of the block, as they were when it last set this flag */
    uint32_t readers, writers;                   /* warps */
    uint64_t read_after;                         /* the barrier before its first read */
    uint64_t set_after, set_at;                  /* the barrier before its last setting, and the latest time of one */
    bool is_polled, is_hosts;                    /* read by a load; in memory that the host can write */
    uint64_t search;                             /* the last that reached this flag */
};

struct rh_check_flags {
    pthread_mutex_t lock;
    struct rh_check_link **slots;
    size_t slot_count, count;
    atomic_bool has_given_up;
    uint64_t search;
};

struct rh_check_flags *rh_check_flags_create(void)
{
    struct rh_check_flags *flags = calloc(1, sizeof *flags);
    if (flags)
        pthread_mutex_init(&flags->lock, NULL);
    return flags;
}

void rh_check_flags_destroy(struct rh_check_flags *flags)
{
    if (!flags)
        return;
    for (size_t i = 0; i < flags->slot_count; i++)
        free(flags->slots[i]);
    free(flags->slots);
    pthread_mutex_destroy(&flags->lock);
    free(flags);
}

static size_t hash(uint64_t a, uint64_t b)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    return (a + b * odd) * odd >> 32;
}

static struct rh_check_link **slot_for(struct rh_check_link **slots, size_t count, uintptr_t word, uint64_t block)
{
    for (size_t i = hash(word, block);; i++) {
        struct rh_check_link **slot = &slots[i & (count - 1)];
        if (!*slot || ((*slot)->word == word && (*slot)->block == block))
            return slot;
    }
}

static bool grow(struct rh_check_flags *flags)
{
    size_t count = RH_MAX(2 * flags->slot_count, LEAST_SLOTS);
    struct rh_check_link **slots = flags->count < MOST_LINKS ? calloc(count, sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (size_t i = 0; i < flags->slot_count; i++)
        if (flags->slots[i])
            *slot_for(slots, count, flags->slots[i]->word, flags->slots[i]->block) = flags->slots[i];
    free(flags->slots);
    flags->slots = slots;
    flags->slot_count = count;
    return true;
}

/* NULL if there is no room. */
static struct rh_check_link *link_for(struct rh_check_flags *flags, uintptr_t word, uint64_t block)
{
    if (2 * flags->count >= flags->slot_count && !grow(flags))
        return NULL;
    struct rh_check_link **slot = slot_for(flags->slots, flags->slot_count, word, block);
    if (!*slot && (*slot = malloc(sizeof **slot))) {
        **slot = (struct rh_check_link){.word = word, .block = block};
        flags->count++;
    }
    return *slot;
}

static bool note(struct rh_check_block *state, const struct rh_check_warp *warp, const struct rh_check_probe *probe,
                 uintptr_t word, bool sets)
{
    const struct rh_check_region *region = probe->region;
    struct rh_check_link *link = link_for(state->run->flags, word, state->number);
    if (link && !link->flag)
        link->flag = word - (uintptr_t)state->shared / 4 < state->block->shared_size / 4 + 1
                         ? link
                         : link_for(state->run->flags, word, EVERY_BLOCK);
    if (!link || !link->flag)
        return false;
    uint32_t own = UINT32_C(1) << (warp - state->warps);
    if (probe->site->acquires) {
        if (!link->readers) {
            link->read_after = state->barrier_time;
            link->next_read = state->flags_read;
            state->flags_read = link;
        }
        link->readers |= own;
        link->is_polled |= probe->site->action == RH_ACTION_READ && link->flag != link;
        link->is_hosts = !region || region->is_host_visible;
    }
    if (sets) {
        if (!link->writers) {
            link->next_setter = link->flag->setters;
            link->flag->setters = link;
        }
        link->writers |= own;
        link->reads = state->flags_read;
        link->set_after = state->barrier_time;
        link->set_at = RH_MAX(link->set_at, warp->now);
    }
    return true;
}

void rh_check_link_flags(struct rh_check_block *state, struct rh_check_warp *warp, const struct rh_check_probe *probe,
                         const struct rh_check_sweep *sweep, const uintptr_t *addresses)
{
    struct rh_check_flags *flags = state->run->flags;
    bool sets = probe->site->action != RH_ACTION_READ && (state->has_fenced || state->has_acquired), is_locked = false;
    if (!flags || (!sets && !probe->site->acquires))
        return;
    EACH_LANE (i, flags->has_given_up ? 0 : sweep->lanes) {
        uintptr_t address = addresses ? addresses[i] : sweep->address + i * sweep->stride;
        struct rh_check_poll poll = {probe, address, warp->now, state->flags_read};
        if (!memcmp(&poll, &warp->poll, sizeof poll))
            continue;
        warp->poll = poll;
        if (!is_locked)
            pthread_mutex_lock(&flags->lock);
        is_locked = true;
        for (uintptr_t word = address / 4; word * 4 < address + sweep->size; word++)
            if (!note(state, warp, probe, word, sets))
                flags->has_given_up = true;
    }
    if (is_locked)
        pthread_mutex_unlock(&flags->lock);
}

static bool covers(const struct rh_check_link *setter, struct rh_check_moment moment)
{
    return setter->block == moment.block &&
           (moment.time < setter->set_after || (setter->writers >> moment.warp & 1 && moment.time < setter->set_at));
}

/* Goes back from some warps to the flags that they know of, and from those to their setters, the nearest first. The
 * host or another stream may have passed on what any flag said. */
static bool search(const struct rh_check_run *run, const struct rh_check_link *start, struct rh_check_moment moment)
{
    const struct rh_check_link *queue[MOST_STEPS + 1];
    size_t count = 0, steps = 0;
    uint64_t search = ++run->flags->search;
    bool has_polled = false;
    queue[count++] = start;
    for (size_t i = 0; i < count; i++)
        for (const struct rh_check_link *read = queue[i]->reads; read; read = read->next_read) {
            if (++steps > MOST_STEPS)
                return true;
            if (!(read->readers & queue[i]->writers) && read->read_after >= queue[i]->set_after)
                continue;
            if (read->is_polled && read->is_hosts)
                return true;
            has_polled |= read->is_polled;
            const struct rh_check_link *setter = read->flag->search == search ? NULL : read->flag->setters;
            for (read->flag->search = search; setter; setter = setter->next_setter) {
                if (covers(setter, moment) || ++steps > MOST_STEPS)
                    return true;
                queue[count++] = setter;
            }
        }
    return has_polled && rh_check_has_had_company(run);
}

bool rh_check_flags_lead_from(struct rh_check_block *state, const struct rh_check_warp *warp,
                              struct rh_check_moment moment)
{
    struct rh_check_flags *flags = state->run->flags;
    uint32_t own = UINT32_C(1) << (warp - state->warps);
    struct rh_check_chain *known = &state->chains[(moment.block * state->run->warps + moment.warp) % RH_CHECK_CHAINS];
    bool is_known = known->from.block == moment.block && known->from.warp == moment.warp &&
                    known->to == state->number && known->from.time >= moment.time;
    if (!flags || flags->has_given_up || (is_known && known->warps & own))
        return true;
    pthread_mutex_lock(&flags->lock);
    bool leads =
        flags->has_given_up ||
        search(state->run,
               &(struct rh_check_link){.reads = state->flags_read, .writers = own, .set_after = state->barrier_time},
               moment);
    pthread_mutex_unlock(&flags->lock);
    if (leads)
        *known = (struct rh_check_chain){moment, state->number, own | (is_known ? known->warps : 0)};
    return leads;
}
