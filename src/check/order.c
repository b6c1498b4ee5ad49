/* Vector clocks over streams, and the history that says which command a tick belonged to. All host threads share one
 * clock, since their own synchronisation cannot be seen. */
#include <pthread.h>

#include "check/run.h"

/* Commands. A race with one that is further back goes unseen. */
enum { HISTORY = 1 << 14 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_check_clock host, started;
static struct rh_check_command history[HISTORY];
static uint64_t command_count, era, next_tick = 1;
static unsigned running, waiting; /* commands that may access memory: those that have started, and those yet to */
static _Atomic uint64_t turns;    /* commands of any kind that have started */

void rh_check_stream_init(struct rh_check_stream *stream)
{
    static atomic_uint count;
    *stream = (struct rh_check_stream){.hand = count++ % RH_CHECK_HANDS};
}

static bool may_access(const struct rh_command *command)
{
    return command->kind == RH_COMMAND_COPY || command->kind == RH_COMMAND_FILL || command->kind == RH_COMMAND_RETIRE ||
           command->kind == RH_COMMAND_ROUTINE || command->kind == RH_COMMAND_LAUNCH;
}

void rh_check_ticket_init(struct rh_check_ticket *ticket, struct rh_check_stream *stream,
                          const struct rh_command *command)
{
    bool accesses = may_access(command) && command->kind != RH_COMMAND_LAUNCH;
    struct rh_check_region *retired =
        command->kind == RH_COMMAND_RETIRE ? rh_check_region_find((uintptr_t)command->retired) : NULL;
    if (retired && retired->start == (uintptr_t)command->retired)
        retired->is_retiring = true;
    ticket->stream = stream;
    ticket->place = command->kind == RH_COMMAND_LAUNCH ? rh_check_place_of_launch()
                    : accesses                         ? rh_check_place_here(NULL)
                                                       : NULL;
    pthread_mutex_lock(&lock);
    ticket->host = host;
    waiting += may_access(command);
    pthread_mutex_unlock(&lock);
}

static void join(struct rh_check_clock *later, const struct rh_check_clock *earlier)
{
    for (int hand = 0; hand < RH_CHECK_HANDS; hand++)
        later->ticks[hand] = RH_MAX(later->ticks[hand], earlier->ticks[hand]);
}

void rh_check_follow(struct rh_check_clock *later, const struct rh_check_clock *earlier)
{
    if (!later)
        rh_check_note_wait(earlier);
    pthread_mutex_lock(&lock);
    join(later ? later : &host, earlier ? earlier : &host);
    pthread_mutex_unlock(&lock);
}

void rh_check_follow_everything(struct rh_check_stream *stream)
{
    rh_check_follow(&stream->clock, &started);
}

/* When the cells' ticks run out, a new era begins, unless some command still counts in the old one. It keeps the
 * latest quarter of them, if there is room for that. */
static bool make_room(uint64_t ticks)
{
    const uint64_t length = (UINT64_C(1) << RH_CHECK_TICK_BITS) - 1;
    if (next_tick - era + ticks > length && ticks < length && !running) {
        uint64_t later = next_tick - 1 - RH_MIN(RH_MIN(length / 4, length - 1 - ticks), next_tick - 1 - era);
        rh_check_age_accesses(later - era);
        era = later;
    }
    return next_tick - era + ticks <= length;
}

/* The tick before which all commands come before whatever has this clock. */
static uint64_t horizon_of(const struct rh_check_clock *clock)
{
    uint64_t horizon = next_tick;
    for (int hand = 0; hand < RH_CHECK_HANDS; hand++)
        if (started.ticks[hand] > clock->ticks[hand])
            horizon = RH_MIN(horizon, RH_MAX(clock->ticks[hand], era + 1));
    return horizon;
}

void rh_check_enter_history(struct rh_check_run *run, const struct rh_check_ticket *ticket, uint64_t ticks)
{
    struct rh_check_command *command = &run->command;
    pthread_mutex_lock(&lock);
    join(&run->stream->clock, &ticket->host);
    run->clock = run->stream->clock;
    turns++;
    waiting -= may_access(run->work);
    run->turn = running ? 0 : turns;
    if (ticks && make_room(ticks)) {
        run->era = era;
        command->first = next_tick;
        run->horizon = horizon_of(&run->clock);
        run->floor = running || waiting ? era : RH_MIN(run->horizon, horizon_of(&host));
        command->hand = run->stream->hand;
        started.ticks[command->hand] = command->end = next_tick += ticks;
        run->number = command_count++;
        history[run->number % HISTORY] = *command;
        running++;
    }
    pthread_mutex_unlock(&lock);
}

void rh_check_leave_history(struct rh_check_run *run)
{
    if (!run->command.end)
        return;
    pthread_mutex_lock(&lock);
    uint64_t *own = &run->stream->clock.ticks[run->command.hand];
    *own = RH_MAX(*own, run->command.end);
    running--;
    pthread_mutex_unlock(&lock);
}

bool rh_check_find_command(uint64_t tick, struct rh_check_command *command)
{
    pthread_mutex_lock(&lock);
    uint64_t low = command_count - RH_MIN(command_count, HISTORY), high = command_count;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        *(history[middle % HISTORY].first <= tick ? &low : &high) = middle;
    }
    *command = history[low % HISTORY];
    pthread_mutex_unlock(&lock);
    return command->first <= tick && tick < command->end;
}

uint64_t rh_check_era(void)
{
    pthread_mutex_lock(&lock);
    uint64_t present = era;
    pthread_mutex_unlock(&lock);
    return present;
}

bool rh_check_find_unawaited_command(uint64_t tick, struct rh_check_command *command)
{
    if (!rh_check_find_command(tick, command) || command->has_told_host)
        return false;
    pthread_mutex_lock(&lock);
    bool is_awaited = command->end <= host.ticks[command->hand];
    pthread_mutex_unlock(&lock);
    return !is_awaited;
}

bool rh_check_has_had_company(const struct rh_check_run *run)
{
    return run->turn != turns;
}

void rh_check_note_release(const struct rh_check_run *run, bool to_host)
{
    struct rh_check_command *command = &history[run->number % HISTORY];
    if (!run->command.end || (__atomic_load_n(&command->has_released, __ATOMIC_RELAXED) && !to_host))
        return;
    pthread_mutex_lock(&lock);
    if (command->first == run->command.first) {
        command->has_released = true;
        command->has_told_host |= to_host;
    }
    pthread_mutex_unlock(&lock);
}
