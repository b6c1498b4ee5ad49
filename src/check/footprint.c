/* Which bytes of managed and pinned memory a running command has touched. A region has a bit for each byte that was
 * read and one for each that was written. A page's bits belong to the first running command that touches it, so that of
 * two which share a page, the second is not watched there. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/watch.h"

enum { TRACKS = 64, WORD_BITS = 64, MOST_PARTS = 4 };

/* The pages of one region among which a command's own lie. */
struct track {
    const struct rh_check_region *region;
    size_t first, last;
    struct rh_check_party updater;
};

struct rh_check_footprint {
    struct track tracks[TRACKS];
    unsigned count;
};

/* A region's `prints`, from the start of its first page. */
struct prints {
    struct rh_check_run *_Atomic *owners;
    _Atomic uint64_t *bits[2]; /* by whether they stand for writes */
    uintptr_t base;
    size_t page;
};

enum cover { COVER_PART, COVER_READ, COVER_WRITTEN };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t count_pages(const struct rh_check_region *region, size_t page)
{
    return ((region->start & (page - 1)) + region->size + page - 1) >> __builtin_ctzl(page);
}

size_t rh_check_prints_size(const struct rh_check_region *region)
{
    size_t page = (size_t)getpagesize();
    return count_pages(region, page) * (sizeof(void *) + 2 * page / CHAR_BIT);
}

static struct prints prints_of(const struct rh_check_region *region)
{
    size_t page = (size_t)getpagesize(), pages = count_pages(region, page), words = pages * page / WORD_BITS;
    _Atomic uint64_t *bits = region->prints;
    return (struct prints){(void *)(bits + 2 * words), {bits, bits + words}, region->start & -page, page};
}

/* Needs the lock. NULL if there is no room. */
static struct track *track_of(struct rh_check_run *run, const struct rh_check_region *region)
{
    if (!run->watch.footprint && (run->watch.footprint = malloc(sizeof *run->watch.footprint)))
        run->watch.footprint->count = 0;
    struct rh_check_footprint *footprint = run->watch.footprint;
    for (unsigned i = 0; footprint && i < footprint->count; i++)
        if (footprint->tracks[i].region == region)
            return &footprint->tracks[i];
    if (!footprint || footprint->count == TRACKS)
        return NULL;
    footprint->tracks[footprint->count] = (struct track){.region = region, .first = SIZE_MAX};
    return &footprint->tracks[footprint->count++];
}

static bool own(struct rh_check_run *run, const struct rh_check_region *region, const struct prints *prints,
                size_t page)
{
    if (!prints->owners[page]) {
        pthread_mutex_lock(&lock);
        struct track *track = prints->owners[page] ? NULL : track_of(run, region);
        if (track) {
            track->first = RH_MIN(track->first, page);
            track->last = RH_MAX(track->last, page);
            prints->owners[page] = run;
        }
        pthread_mutex_unlock(&lock);
    }
    return prints->owners[page] == run;
}

/* The bits from `at` to `end`, or to the end of its word. */
static uint64_t mask_of(size_t at, size_t end)
{
    size_t count = RH_MIN(end - at, WORD_BITS - at % WORD_BITS);
    return UINT64_MAX >> (WORD_BITS - count) << at % WORD_BITS;
}

static size_t next_word(size_t at)
{
    return (at | (WORD_BITS - 1)) + 1;
}

static inline void trace(struct rh_check_run *run, const struct rh_check_region *region, const struct prints *prints,
                         bool writes, uintptr_t address, size_t size)
{
    for (size_t at = address - prints->base, end = at + size; at < end; at = next_word(at)) {
        _Atomic uint64_t *word = &prints->bits[writes][at / WORD_BITS];
        uint64_t mask = mask_of(at, end);
        if (!own(run, region, prints, at >> __builtin_ctzl(prints->page)) || (*word & mask) == mask)
            continue;
        if (mask == UINT64_MAX)
            atomic_store_explicit(word, mask, memory_order_relaxed);
        else
            atomic_fetch_or_explicit(word, mask, memory_order_relaxed);
    }
}

void rh_check_trace(struct rh_check_run *run, const struct rh_check_region *region, bool writes, uintptr_t address,
                    size_t size)
{
    struct prints prints = prints_of(region);
    if (!run->work->awaited)
        trace(run, region, &prints, writes, address, size);
}

static void note_updater(const struct rh_check_block *state, const struct rh_check_site *site,
                         const struct rh_check_region *region, uint32_t thread)
{
    struct rh_check_run *run = state->run;
    if (run->watch.last_updated == region)
        return;
    pthread_mutex_lock(&lock);
    struct track *track = track_of(run, region);
    if (track && !track->updater.action)
        track->updater = rh_check_party_at(state, site, thread);
    run->watch.last_updated = region;
    pthread_mutex_unlock(&lock);
}

/* The host can take no part in a device's own atomics on managed memory. Any other such access may be to a flag. */
void rh_check_trace_lanes(const struct rh_check_block *state, const struct rh_check_probe *probe,
                          const struct rh_check_sweep *sweep, const uintptr_t *addresses)
{
    struct rh_check_run *run = state->run;
    const struct rh_check_region *region = probe->region;
    const struct rh_check_site *site = probe->site;
    uint64_t lanes = sweep->lanes;
    if (site->manner != RH_MANNER_PLAIN) {
        if (site->action == RH_ACTION_UPDATE && site->excludes_host && region->is_managed)
            note_updater(state, site, region, sweep->thread + __builtin_ctzll(lanes));
        else if (!run->watch.has_host_flag)
            run->watch.has_host_flag = true;
    }
    if (run->watch.has_host_flag || run->work->awaited)
        return;
    struct prints prints = prints_of(region);
    bool writes = site->action != RH_ACTION_READ;
    bool is_dense = !addresses && (!sweep->stride || (sweep->stride == (int64_t)sweep->size && !(lanes & (lanes + 1))));
    if (is_dense)
        trace(run, region, &prints, writes, sweep->address,
              (rh_check_lane_count(lanes) - 1) * sweep->stride + sweep->size);
    EACH_LANE (i, is_dense ? 0 : lanes)
        trace(run, region, &prints, writes, addresses ? addresses[i] : sweep->address + i * sweep->stride, sweep->size);
}

/* A flag may lie in any memory that the host or a copy can read, and after a fence even a plain store may set it. */
bool rh_check_may_have_signalled(const struct rh_check_run *run)
{
    const struct rh_check_kernel *kernel = run->command.kernel;
    if (run->watch.has_host_flag || kernel->polls || rh_check_has_action(kernel, RH_ACTION_DEVICE_FENCE))
        return true;
    for (const struct rh_check_site *site = kernel->sites; site < kernel->sites + kernel->table->site_count; site++)
        if ((site->action == RH_ACTION_WRITE || site->action == RH_ACTION_UPDATE) && site->manner != RH_MANNER_PLAIN &&
            !site->excludes_host && site->base != RH_BASE_SHARED && site->base != RH_BASE_PRIVATE)
            return true;
    return false;
}

/* In the arena, the rest of a region's last page is nobody's. */
static enum cover cover_of(const struct rh_check_region *region, const struct prints *prints, size_t page)
{
    size_t at = page * prints->page, end = at + prints->page;
    if (region->area)
        end = RH_MIN(end, region->size);
    uint64_t unwritten = 0, untouched = 0;
    for (; at < end && !untouched; at = next_word(at)) {
        uint64_t missing = mask_of(at, end) & ~prints->bits[true][at / WORD_BITS];
        unwritten |= missing;
        untouched |= missing & ~prints->bits[false][at / WORD_BITS];
    }
    return untouched ? COVER_PART : unwritten ? COVER_READ : COVER_WRITTEN;
}

static void claim_part(struct rh_check_claim claim, const struct prints *prints, size_t page)
{
    size_t words = prints->page / WORD_BITS;
    bool is_written = false;
    uint64_t *touched = (uint64_t *)prints->bits[false] + page * words;
    for (size_t i = 0; i < words; i++) {
        touched[i] |= prints->bits[true][page * words + i];
        is_written |= prints->bits[true][page * words + i] != 0;
    }
    claim.start = prints->base + page * prints->page;
    claim.size = prints->page;
    rh_check_add_witness(&claim, touched);
    if (claim.region->area && claim.region->is_managed && claim.region->size <= prints->page) {
        claim.updater.action = NULL; /* which bytes its atomics touched is not known */
        rh_check_add_guard(&claim, is_written, true);
    }
}

/* Neighbours that are covered alike share a guard. The first pages that are covered in part get witnesses, and so does
 * the last. */
static void claim_pages(const struct rh_check_run *run, const struct track *track, const struct prints *prints)
{
    struct rh_check_claim claim = {
        .region = track->region, .hand = run->command.hand, .end = run->command.end, .updater = track->updater};
    enum cover before = COVER_PART;
    unsigned parts = 0;
    for (size_t page = track->first; page <= track->last + 1; page++) {
        bool is_own = page <= track->last && prints->owners[page] == run;
        enum cover cover = is_own ? cover_of(track->region, prints, page) : COVER_PART;
        if (cover != before) {
            uintptr_t address = prints->base + page * prints->page;
            claim.size = address - claim.start;
            if (before != COVER_PART)
                rh_check_add_guard(&claim, before == COVER_WRITTEN, false);
            claim.start = address;
            before = cover;
        }
        if (is_own && cover == COVER_PART && (++parts < MOST_PARTS || page == track->last))
            claim_part(claim, prints, page);
    }
}

static void wipe(const struct rh_check_run *run, const struct track *track, const struct prints *prints)
{
    for (size_t page = track->first; page <= track->last; page++) {
        if (prints->owners[page] != run)
            continue;
        for (int writes = 0; writes < 2; writes++)
            memset((char *)prints->bits[writes] + page * prints->page / CHAR_BIT, 0, prints->page / CHAR_BIT);
        prints->owners[page] = NULL;
    }
}

void rh_check_spend_footprint(struct rh_check_run *run, bool claims)
{
    for (unsigned i = 0; run->watch.footprint && i < run->watch.footprint->count; i++) {
        const struct track *track = &run->watch.footprint->tracks[i];
        if (!track->region->is_watched)
            continue;
        struct prints prints = prints_of(track->region);
        if (claims)
            claim_pages(run, track, &prints);
        wipe(run, track, &prints);
    }
    free(run->watch.footprint);
}
