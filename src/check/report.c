/* A fault is recorded where it happens, and judged and printed when its command ends: the count then says more, and no
 * kernel waits for a host line to be looked up. One that has been seen before takes no lock. */
#include "check/report.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "check/check.h"
#include "check/outcome.h"

enum { BUCKET_BITS = 12, COUNTERS = 8, CACHE_LINE = 64 };

/* What can be told apart without looking anything up. */
struct key {
    enum rh_check_kind kind;
    bool is_note;
    const struct rh_check_place *places[2], *launches[2];
    const char *action, *variable;
};

struct record {
    struct rh_check_report report;
    struct key key;
    _Atomic uint64_t block; /* of the report's fault; 0 once that is final */
    struct record *next_in_bucket, *next_new;
    struct {
        _Alignas(CACHE_LINE) _Atomic uint64_t count;
    } counters[COUNTERS];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct record *_Atomic buckets[1 << BUCKET_BITS];
static struct record *_Atomic first_new, *last_new;
static struct rh_check_report *first, **last = &first;
static void *identities; /* a search tree of the reports that are joined to none */

static struct key key_of(const struct rh_check_fault *fault)
{
    bool swaps = (uintptr_t)fault->party.place < (uintptr_t)fault->other.place;
    const struct rh_check_party *a = swaps ? &fault->other : &fault->party, *b = swaps ? &fault->party : &fault->other;
    return (struct key){.kind = fault->kind,
                        .is_note = fault->is_note,
                        .places = {a->place, b->place},
                        .launches = {rh_check_place_bare(a->launch), rh_check_place_bare(b->launch)},
                        .action = fault->other.action ? NULL : fault->party.action,
                        .variable = fault->memory.name};
}

static struct record *_Atomic *bucket_of(const struct key *key)
{
    uint64_t sum = (uintptr_t)key->places[0] + 3 * (uintptr_t)key->places[1] + 5 * (uintptr_t)key->launches[0];
    return &buckets[sum * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static bool is_same_key(const struct key *a, const struct key *b)
{
    return a->kind == b->kind && a->is_note == b->is_note && a->places[0] == b->places[0] &&
           a->places[1] == b->places[1] && a->launches[0] == b->launches[0] && a->launches[1] == b->launches[1] &&
           a->action == b->action && a->variable == b->variable;
}

static struct record *find(const struct key *key)
{
    struct record *record = *bucket_of(key);
    while (record && !is_same_key(&record->key, key))
        record = record->next_in_bucket;
    return record;
}

/* Blocks run side by side, so the fault that came first by the clock would differ from run to run. */
static uint64_t block_of(const struct rh_check_party *party)
{
    return (uint64_t)party->block[2] << 48 | (uint64_t)party->block[1] << 32 | party->block[0];
}

static struct record *enter(const struct key *key, const struct rh_check_fault *fault)
{
    rh_check_note_use();
    pthread_mutex_lock(&lock);
    struct record *record = find(key);
    if (record && block_of(&fault->party) < record->block) {
        record->report.fault = *fault;
        record->block = block_of(&fault->party);
    } else if (!record && (record = aligned_alloc(CACHE_LINE, sizeof *record))) {
        *record = (struct record){
            .report.fault = *fault, .key = *key, .block = block_of(&fault->party), .next_in_bucket = *bucket_of(key)};
        *bucket_of(key) = record;
        if (first_new)
            last_new->next_new = record;
        else
            first_new = record;
        last_new = record;
    }
    pthread_mutex_unlock(&lock);
    return record;
}

uint64_t rh_check_record(const struct rh_check_fault *fault)
{
    static atomic_uint threads;
    static _Thread_local unsigned thread;
    if (!(rh_check_kinds >> fault->kind & 1))
        return 0;
    struct key key = key_of(fault);
    struct record *record = find(&key);
    if ((!record || block_of(&fault->party) < record->block) && !(record = enter(&key, fault))) {
        rh_check_note_trouble();
        return UINT64_MAX;
    }
    if (!thread)
        thread = ++threads;
    return atomic_fetch_add_explicit(&record->counters[thread % COUNTERS].count, 1, memory_order_relaxed) + 1;
}

/* A read that comes too early also finds nothing written yet. The race is the cause, unless it has been accepted. */
static struct rh_check_report *cause_of(const struct rh_check_report *report)
{
    const struct rh_check_place *place = report->fault.party.place;
    if (report->fault.kind != RH_CHECK_UNINITIALIZED || report->verdict != RH_VERDICT_FAULT)
        return NULL;
    for (struct rh_check_report *race = first; race; race = race->next)
        if (RH_CHECKS_RACES >> race->fault.kind & 1 && race->verdict == RH_VERDICT_FAULT &&
            (race->fault.party.place == place || race->fault.other.place == place))
            return race;
    return NULL;
}

static int compare_identities(const void *first_report, const void *second_report)
{
    const struct rh_check_report *a = first_report, *b = second_report;
    return a->verdict != b->verdict ? (int)a->verdict - (int)b->verdict
                                    : memcmp(&a->identity.report, &b->identity.report, sizeof a->identity.report);
}

static void join_to_another(struct rh_check_report *report)
{
    struct rh_check_report **same =
        (report->joined = cause_of(report)) ? NULL : tsearch(report, &identities, compare_identities);
    if (same && *same != report)
        report->joined = *same;
}

/* A report is joined only to an earlier one, if it is to one of its own kind. */
static void count_all(void)
{
    for (struct rh_check_report *report = first; report; report = report->next) {
        const struct record *record = RH_CONTAINER_OF(report, struct record, report);
        report->count = 0;
        for (int i = 0; i < COUNTERS; i++)
            report->count += record->counters[i].count;
        if (report->joined && report->joined->fault.kind == report->fault.kind)
            report->joined->count += report->count;
    }
}

void rh_check_flush(void)
{
    if (!first_new)
        return;
    pthread_mutex_lock(&lock);
    struct rh_check_report **link = last;
    for (struct record *record = atomic_exchange(&first_new, NULL); record; record = record->next_new) {
        const struct rh_check_fault *fault = &record->report.fault;
        struct rh_check_place *places[] = {fault->party.place,  fault->other.place, fault->party.launch,
                                           fault->other.launch, fault->memory.made, fault->memory.freed};
        for (size_t i = 0; i < RH_COUNT(places); i++)
            rh_check_place_announce(places[i]);
        record->block = 0;
        *last = &record->report;
        last = &record->report.next;
    }
    for (struct rh_check_report *report = *link; report; report = report->next)
        rh_check_give_verdict(report);
    for (struct rh_check_report *report = *link; report; report = report->next)
        join_to_another(report);
    count_all();
    if (*link)
        rh_check_publish(first, *link);
    pthread_mutex_unlock(&lock);
}

void rh_check_with_reports(void (*use)(struct rh_check_report *first, void *context), void *context)
{
    pthread_mutex_lock(&lock);
    count_all();
    use(first, context);
    pthread_mutex_unlock(&lock);
}

static void keep(void *node)
{
    (void)node;
}

void rh_check_forget_reports(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (size_t i = 0; i < RH_COUNT(buckets); i++)
        for (struct record *record = atomic_exchange(&buckets[i], NULL), *next; record; record = next) {
            next = record->next_in_bucket;
            free(record->report.json);
            free(record);
        }
    tdestroy(identities, keep);
    identities = NULL;
    first_new = NULL;
    *(last = &first) = NULL;
}
