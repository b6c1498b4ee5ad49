/* Keeps the host out of the pages that commands have used, until it has waited for them. A command lifts the guards in
 * its way, and they are lowered again when none is running. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/watch.h"

struct guard {
    struct rh_check_claim claim;
    bool is_written; /* so the host may not even read */
    bool is_partial, is_lowered;
    unsigned entry; /* in `lately` */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct guard guards[RH_CHECK_CLAIMS]; /* oldest first */
static size_t count;
static unsigned visitors;
static uint64_t signals, liftings; /* how many there have been */
/* The pages of the present guards, and of those that were last dropped. */
static struct {
    _Atomic uintptr_t start, end;
} lately[2 * RH_CHECK_CLAIMS];

static bool protect(const struct guard *guard, int protection)
{
    return !mprotect((void *)guard->claim.start, guard->claim.size, protection);
}

/* Others on the same pages lose a part of their protection by that, so they are lifted too. */
static void lift(struct guard *guard)
{
    if (!guard->is_lowered)
        return;
    protect(guard, PROT_READ | PROT_WRITE);
    guard->is_lowered = false;
    guard->claim.age++;
    liftings++;
    for (size_t i = 0; i < count; i++)
        if (rh_check_claim_overlaps(&guards[i].claim, guard->claim.start, guard->claim.size))
            lift(&guards[i]);
}

static void drop(size_t index)
{
    lift(&guards[index]);
    memmove(&guards[index], &guards[index + 1], (--count - index) * sizeof *guards);
}

static void drop_claims(bool (*matches)(const struct rh_check_claim *claim, const void *context), const void *context)
{
    rh_check_drop_witnesses(matches, context);
    for (size_t i = count; i--;)
        if (matches(&guards[i].claim, context))
            drop(i);
}

static bool is_any(const struct rh_check_claim *claim, const void *context)
{
    (void)claim, (void)context;
    return true;
}

static bool is_in(const struct rh_check_claim *claim, const void *region)
{
    return claim->region == region;
}

static bool ends_by(const struct rh_check_claim *claim, const void *clock)
{
    return rh_check_claim_ends_by(claim, clock);
}

static bool holds(const struct rh_check_claim *claim, const void *address)
{
    return rh_check_claim_overlaps(claim, (uintptr_t)address, 1);
}

/* A witness could not read its page. */
static bool is_guarded(const struct rh_check_claim *claim, const void *context)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        if (!guards[i].is_partial && rh_check_claim_overlaps(&guards[i].claim, claim->start, claim->size))
            return true;
    return false;
}

static bool hear_witnesses(void)
{
    for (size_t i = 0; i < count; i++)
        if (guards[i].is_partial)
            lift(&guards[i]);
    return rh_check_hear_witnesses();
}

bool rh_check_may_be_guarded(uintptr_t address)
{
    for (size_t i = 0; i < RH_COUNT(lately); i++)
        if (address >= lately[i].start && address < lately[i].end)
            return true;
    return false;
}

/* Takes the next entry that no guard has. */
static unsigned publish(const struct rh_check_claim *claim)
{
    static unsigned next;
    for (bool is_taken = true; is_taken;) {
        next = (next + 1) % RH_COUNT(lately);
        is_taken = false;
        for (size_t i = 0; i < count; i++)
            is_taken |= guards[i].entry == next;
    }
    lately[next].end = 0;
    lately[next].start = claim->start;
    lately[next].end = claim->start + claim->size;
    return next;
}

/* Where guards overlap, the stricter comes last. */
static void lower_all(void)
{
    bool is_handled = false;
    for (int is_written = 0; is_written < 2 && !visitors; is_written++)
        for (struct guard *guard = guards; guard < guards + count; guard++)
            if (!guard->is_lowered && guard->is_written == is_written &&
                (is_handled = is_handled || rh_check_catch_faults())) {
                protect(guard, is_written ? PROT_NONE : PROT_READ);
                guard->is_lowered = true;
            }
}

/* What runs at exit, such as a leak checker, may read anything. A child has no commands to wait for. */
static void end_watch(void)
{
    pthread_mutex_lock(&lock);
    drop_claims(is_any, NULL);
    visitors++;
    pthread_mutex_unlock(&lock);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&lock);
}

static void start_child(void)
{
    drop_claims(is_any, NULL);
    visitors = 0;
    after_fork();
}

static void start_watch(void)
{
    atexit(end_watch);
    pthread_atfork(before_fork, after_fork, start_child);
}

void rh_check_add_guard(const struct rh_check_claim *claim, bool is_written, bool is_partial)
{
    for (size_t i = count; i--;) {
        const struct guard *old = &guards[i];
        if (old->claim.hand == claim->hand && old->is_written <= is_written && old->is_partial >= is_partial &&
            rh_check_lies_in(old->claim.start, old->claim.size, claim->start, claim->size))
            drop(i);
    }
    if (count == RH_COUNT(guards))
        drop(0);
    unsigned entry = publish(claim);
    guards[count++] =
        (struct guard){.claim = *claim, .is_written = is_written, .is_partial = is_partial, .entry = entry};
}

void rh_check_lift_guards(struct rh_check_run *run, uintptr_t start, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_watch);
    pthread_mutex_lock(&lock);
    if (!run->watch.has_entered) {
        run->watch.has_entered = true;
        run->watch.signals = signals;
        if (!visitors++)
            hear_witnesses();
    }
    for (size_t i = 0; i < count; i++)
        if (rh_check_claim_overlaps(&guards[i].claim, start, size))
            lift(&guards[i]);
    pthread_mutex_unlock(&lock);
}

/* A flag may stand for any work that has ended, or that runs beside the kernel. */
void rh_check_leave_watched(struct rh_check_run *run, bool failed)
{
    bool has_signalled = failed || (run->command.kernel && rh_check_may_have_signalled(run));
    pthread_mutex_lock(&lock);
    signals += has_signalled;
    if (has_signalled)
        drop_claims(is_any, NULL);
    rh_check_spend_footprint(run, run->watch.signals == signals);
    for (size_t i = count; i--;)
        if (guards[i].claim.age > RH_CHECK_OLDEST_CLAIM)
            drop(i);
    rh_check_drop_witnesses(is_guarded, NULL);
    if (!--visitors)
        rh_check_brief_witnesses();
    if (!run->work->awaited) /* or else the wait lowers what is left of them */
        lower_all();
    pthread_mutex_unlock(&lock);
}

void rh_check_note_wait(const struct rh_check_clock *clock)
{
    pthread_mutex_lock(&lock);
    bool has_news = !visitors && hear_witnesses();
    drop_claims(ends_by, clock);
    lower_all();
    pthread_mutex_unlock(&lock);
    if (has_news)
        rh_check_flush();
}

void rh_check_unwatch(struct rh_check_region *region)
{
    pthread_mutex_lock(&lock);
    region->is_watched = false;
    drop_claims(is_in, region);
    pthread_mutex_unlock(&lock);
}

/* Another thread may have lifted the guard since the fault. If the access faults again with nothing lifted in between,
 * the protection is the program's own. */
static bool may_have_been_lifted(void)
{
    static pid_t last_thread;
    static uint64_t last_liftings;
    bool is_again = last_thread == gettid() && last_liftings == liftings;
    last_thread = gettid();
    last_liftings = liftings;
    return !is_again;
}

bool rh_check_meet_guard(uintptr_t address, struct rh_check_party host)
{
    pthread_mutex_lock(&lock);
    const struct guard *met = NULL;
    for (const struct guard *guard = guards; guard < guards + count; guard++)
        if (guard->is_lowered && holds(&guard->claim, (void *)address) && (!met || guard->is_written))
            met = guard;
    bool tries_again = met || may_have_been_lifted();
    if (met) {
        host.action = met->is_written ? host.action : "write";
        if (rh_check_record_host_race(&met->claim, address, host, false) || !met->is_partial)
            drop_claims(holds, (void *)address);
        else
            drop(met - guards);
        lower_all();
    }
    pthread_mutex_unlock(&lock);
    rh_check_flush();
    return tries_again;
}
