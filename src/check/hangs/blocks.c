/* Watches the blocks of a worker that has stalled, for proof that their threads only repeat themselves. Watching slows
 * a loop that waits, so it starts late and is given up for longer each time that it proves nothing. Time decides only
 * when to look, never what is found. */
#include <stdlib.h>

#include "check/hangs/state.h"
#include "devlib/grid.h"
#include "util/clock.h"

enum {
    FIRST_PAUSE = 10 * 1000 * 1000, /* nanoseconds */
    PAUSE_FACTOR = 4,               /* times as long as a fruitless watch took */
    FIRST_ROUNDS = 8,
    WHOLE_TRIP = 2, /* ends of trips, of which the first may have begun earlier */
    REREADS_PER_PERIOD = 4096,
    /* A launch whose blocks keep busy at the limit for so long is given more room. */
    HOLD_NANOSECONDS = 1000 * 1000 * 1000,
    HOLD_ROUNDS = 64,
};

struct rh_hang_worker *rh_hang_join(struct rh_hang_work *work, void (*escape)(void))
{
    struct rh_hang_worker *worker = malloc(sizeof *worker);
    if (!worker)
        return NULL;
    pthread_mutex_lock(&rh_hang_process.lock);
    *worker = (struct rh_hang_worker){.work = work, .escape = escape, .next = work->workers};
    work->workers = worker;
    pthread_mutex_unlock(&rh_hang_process.lock);
    return worker;
}

void rh_hang_leave(struct rh_hang_worker *worker)
{
    pthread_mutex_lock(&rh_hang_process.lock);
    worker->has_left = true;
    worker->work->stirred = rh_hang_tick();
    pthread_mutex_unlock(&rh_hang_process.lock);
}

void rh_hang_free_workers(struct rh_hang_work *work)
{
    for (struct rh_hang_worker *worker; (worker = work->workers); free(worker)) {
        work->workers = worker->next;
        for (struct rh_hang_block *block; (block = worker->blocks); free(block)) {
            worker->blocks = block->next;
            free(block->threads);
            free(block->absences);
        }
        rh_addresses_finish(&worker->footprint.reads);
        rh_addresses_finish(&worker->footprint.tallies);
        rh_addresses_finish(&worker->proof.footprint.reads);
        rh_addresses_finish(&worker->proof.footprint.tallies);
    }
}

uint64_t rh_hang_capacity(const struct rh_hang_work *work)
{
    return work->capacity;
}

static void stop_watching(struct rh_hang_worker *worker)
{
    if (!worker->is_watching && !worker->rereader)
        return;
    rh_hang_withdraw_proof(worker);
    worker->is_watching = false;
    worker->rereader = NULL;
    for (struct rh_hang_block *block = worker->blocks; block; block = block->next)
        block->watch->least_streak = UINT32_MAX;
}

static void stir(struct rh_hang_worker *worker)
{
    stop_watching(worker);
    worker->stall_rounds = 0;
}

bool rh_hang_begin_block(struct rh_hang_worker *worker, const struct rh_cpu_block *block, struct rh_watch *watch,
                         const void *shared, bool has_marks)
{
    struct rh_hang_block *state = watch->state;
    size_t marks_size = has_marks ? block->threads * sizeof *state->marks : 0;
    stir(worker);
    if (!state) {
        if (!(state = malloc(sizeof *state + marks_size)))
            return false;
        *state = (struct rh_hang_block){.worker = worker, .watch = watch, .next = worker->blocks};
        *watch = (struct rh_watch){.marks = state->marks, .least_streak = UINT32_MAX, .state = state};
        worker->blocks = state;
    }
    if (has_marks)
        memset(state->marks, 0, marks_size);
    if (watch->has_absences)
        memset(state->absences, 0, block->threads * sizeof *state->absences);
    watch->has_absences = false;
    state->number = block->block_id[0] +
                    block->grid_dim[0] * (block->block_id[1] + (uint64_t)block->grid_dim[1] * block->block_id[2]);
    state->shared = (uintptr_t)shared;
    state->shared_size = block->shared_size;
    state->grid_state = (uintptr_t)block->grid_state;
    state->is_live = true;
    if (worker->work->holders)
        worker->work->started++;
    return true;
}

void rh_hang_end_block(const struct rh_watch *watch)
{
    stir(watch->state->worker);
    watch->state->is_live = false;
}

static void begin_period(struct rh_hang_worker *worker)
{
    worker->rounds = 0;
    worker->period_start = rh_hang_tick();
    for (struct rh_hang_block *block = worker->blocks; block; block = block->next) {
        block->reach = RH_REACH_BLOCK;
        for (uint32_t i = 0; block->is_live && i < worker->work->threads; i++)
            block->threads[i].repeats = 0;
    }
}

static void begin_watching(struct rh_hang_worker *worker, uint64_t now)
{
    uint32_t count = worker->work->threads;
    for (struct rh_hang_block *block = worker->blocks; block; block = block->next)
        if (!block->threads && !(block->threads = calloc(count, sizeof *block->threads)))
            return;
    for (struct rh_hang_block *block = worker->blocks; block; block = block->next) {
        memset(block->threads, 0, count * sizeof *block->threads);
        for (uint32_t i = 0; i < count; i++)
            block->marks[i] &= ~RH_MARK_RAN;
        block->watch->least_streak = RH_HANG_STREAK;
    }
    worker->is_watching = true;
    worker->is_broken = false;
    worker->watch_start = now;
    begin_period(worker);
}

/* A thread that has not run is waiting for one that has: at a barrier, or for the rest of its warp. */
static bool only_repeats(const struct rh_hang_block *block)
{
    bool any = false;
    for (uint32_t i = 0; i < block->worker->work->threads; i++) {
        if (!(block->marks[i] & RH_MARK_RAN))
            continue;
        if (block->threads[i].repeats < WHOLE_TRIP)
            return false;
        any = true;
    }
    return any;
}

static bool is_period_over(const struct rh_hang_worker *worker)
{
    for (const struct rh_hang_block *block = worker->blocks; block; block = block->next)
        if (block->is_live && !only_repeats(block))
            return false;
    return true;
}

void rh_hang_stall(struct rh_hang_worker *worker)
{
    uint64_t now = rh_clock_now();
    if (worker->rereader)
        stir(worker);
    if (!worker->stall_rounds++) {
        worker->stall_start = now;
        worker->next_watch = now + FIRST_PAUSE;
        worker->most_rounds = FIRST_ROUNDS;
    }
    if (!worker->is_watching) {
        if (now >= worker->next_watch)
            begin_watching(worker, now);
    } else if (!worker->is_broken && is_period_over(worker)) {
        rh_hang_end_period(worker);
        begin_period(worker);
        worker->watch_start = now;
    } else if (worker->is_broken || ++worker->rounds == worker->most_rounds) {
        stop_watching(worker);
        worker->most_rounds *= worker->is_broken ? 1 : 2;
        worker->next_watch = now + RH_MAX(FIRST_PAUSE, PAUSE_FACTOR * (now - worker->watch_start));
        if (worker->stall_rounds > HOLD_ROUNDS && now - worker->stall_start > HOLD_NANOSECONDS)
            rh_hang_make_room(worker->work);
    }
}

enum rh_reach rh_hang_reach_of(const struct rh_hang_block *block, uintptr_t address)
{
    if (address - block->shared < block->shared_size)
        return RH_REACH_BLOCK;
    return block->grid_state && address - block->grid_state < sizeof(struct rh_grid_state) ? RH_REACH_LAUNCH
                                                                                           : RH_REACH_PROCESS;
}

void rh_hang_touch(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uintptr_t address,
                   uint32_t size, uint32_t contact)
{
    struct rh_hang_block *state = rh_watch_of(block)->state;
    struct rh_footprint *footprint = &state->worker->footprint;
    if (!state->worker->is_watching)
        return;
    rh_addresses_add(contact == RH_CONTACT_TALLY ? &footprint->tallies : &footprint->reads, address, size);
    if (contact == RH_CONTACT_TALLY)
        return;
    enum rh_reach reach = rh_hang_reach_of(state, address);
    state->reach = RH_MAX(state->reach, reach);
    footprint->reach = RH_MAX(footprint->reach, reach);
    struct rh_hang_thread *own = &state->threads[thread];
    if (contact == RH_CONTACT_POLL || !own->polls) {
        own->read = location;
        own->address = address;
        own->polls = contact == RH_CONTACT_POLL;
    }
}

void rh_hang_repeat(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uint32_t streak)
{
    struct rh_hang_block *state = rh_watch_of(block)->state;
    struct rh_hang_worker *worker = state->worker;
    if (!worker->is_watching)
        return;
    struct rh_hang_thread *own = &state->threads[thread];
    worker->is_broken |= own->streak ? own->loop != location || own->streak + 1 != streak : worker->proof.since != 0;
    own->loop = location;
    own->streak = streak;
    own->repeats++;
}

void rh_hang_take(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uintptr_t address,
                  uint32_t size)
{
    const struct rh_hang_block *state = rh_watch_of(block)->state;
    struct rh_hang_holder *holder = rh_hang_holder_at(state->worker->work, address);
    if (size > sizeof holder->value || atomic_flag_test_and_set_explicit(&holder->is_busy, memory_order_acquire))
        return;
    holder->thread = thread;
    holder->location = location;
    holder->address = address;
    holder->size = size;
    holder->block = state;
    holder->block_number = state->number;
    memcpy(&holder->value, (const void *)address, size);
    atomic_flag_clear_explicit(&holder->is_busy, memory_order_release);
}

/* The loop has no effects and keeps the worker to itself, so one of its threads speaks for all the worker's. */
void rh_hang_reread(const struct rh_cpu_block *block, uint32_t location, uint32_t thread, uint32_t streak)
{
    const struct rh_hang_block *state = rh_watch_of(block)->state;
    struct rh_hang_worker *worker = state->worker;
    bool is_followed = worker->rereader == state && worker->rereading_loop == location;
    if (is_followed && worker->rereading_thread != thread && streak <= worker->rereading_streak + 1)
        return;
    if (!is_followed || worker->rereading_thread != thread || streak != worker->rereading_streak + 1) {
        stir(worker);
        worker->rereader = state;
        worker->rereading_thread = thread;
        worker->rereading_loop = location;
        worker->period_start = rh_hang_tick();
        worker->rounds = 0;
    }
    worker->rereading_streak = streak;
    if (++worker->rounds % REREADS_PER_PERIOD)
        return;
    worker->footprint.reads.is_partial = true;
    worker->footprint.reach = RH_REACH_PROCESS;
    rh_hang_end_period(worker);
    worker->period_start = rh_hang_tick();
    if (*worker->work->stream->fault)
        worker->escape();
}

void rh_hang_endless(const struct rh_cpu_block *block, uint32_t location, uint32_t thread)
{
    const struct rh_hang_block *state = rh_watch_of(block)->state;
    rh_check_record(&(struct rh_check_fault){.kind = RH_CHECK_DEADLOCK,
                                             .problem = "that never ends, since nothing that it tests changes any more",
                                             .party = rh_hang_party(state, thread, location, "loop")});
    rh_hang_fail(state->worker->work);
    state->worker->escape();
}
