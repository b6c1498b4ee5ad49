/* Keeps track of what each stream is doing, and of the threads that wait for streams. */
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "check/hangs/state.h"
#include "check/run.h"
#include "system/cores.h"

struct rh_hang_process rh_hang_process = {.lock = PTHREAD_MUTEX_INITIALIZER};
static struct rh_hang_process *const process = &rh_hang_process;

uint64_t rh_hang_tick(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

void rh_hang_open_stream(struct rh_hang_stream *stream)
{
    pthread_mutex_lock(&process->lock);
    if ((stream->next = process->streams))
        stream->next->link = &stream->next;
    *(stream->link = &process->streams) = stream;
    pthread_mutex_unlock(&process->lock);
}

void rh_hang_close_stream(struct rh_hang_stream *stream)
{
    pthread_mutex_lock(&process->lock);
    if ((*stream->link = stream->next))
        stream->next->link = stream->link;
    pthread_mutex_unlock(&process->lock);
}

struct rh_check_place *rh_hang_place_of(const struct rh_hang_stream *stream, const struct rh_command *command,
                                        bool may_wait)
{
    if (may_wait)
        process->may_be_stuck = true;
    if (!process->may_be_stuck || command->kind == RH_COMMAND_RECORD || command->kind == RH_COMMAND_WAIT)
        return NULL;
    return command->kind == RH_COMMAND_WAIT_VALUE || !rh_backlog_is_empty(stream->backlog) ? rh_check_place_here(NULL)
                                                                                           : NULL;
}

bool rh_hang_await(struct rh_hang_stream *waiter, struct rh_backlog *backlog, uint64_t count, enum rh_waiting waiting)
{
    if (backlog->done >= count)
        return true;
    struct rh_hang_wait wait = {backlog, count, rh_hang_tick(), .thread = gettid()};
    if (!waiter && process->may_be_stuck)
        wait.place = rh_check_place_here(NULL);
    pthread_mutex_lock(&process->lock);
    if (waiter) {
        waiter->wait = &wait;
    } else {
        wait.next = process->host_waits;
        process->host_waits = &wait;
    }
    pthread_mutex_unlock(&process->lock);

    bool possible = rh_backlog_wait(backlog, count, waiting);

    pthread_mutex_lock(&process->lock);
    if (waiter) {
        waiter->wait = NULL;
    } else {
        struct rh_hang_wait **link = &process->host_waits;
        while (*link != &wait)
            link = &(*link)->next;
        *link = wait.next;
    }
    pthread_mutex_unlock(&process->lock);
    return possible;
}

/* The most that the CPU device itself promises, or that the largest GPUs hold. Registers could only lower that. */
static uint64_t capacity_for(const struct rh_launch *launch, uint32_t threads, uint64_t shared)
{
    enum { MOST_BLOCKS = 32, MOST_THREADS = 2048 }; /* of a multiprocessor */
    const struct {
        unsigned multiprocessors, shared;
    } devices[] = {{rh_worker_count(), 64 << 10}, {304, 64 << 10} /* MI300X */, {132, 228 << 10} /* H100 */};
    uint64_t most = launch->cooperative ? UINT64_MAX : 0;
    for (size_t i = 0; i < RH_COUNT(devices); i++) {
        uint64_t each = RH_MIN(RH_MIN(MOST_BLOCKS, MOST_THREADS / threads), devices[i].shared / RH_MAX(shared, 1));
        most = RH_MAX(most, RH_MAX(each, 1) * devices[i].multiprocessors);
    }
    return most;
}

static void destroy(struct rh_hang_work *work)
{
    rh_hang_free_workers(work);
    free(work->holders);
    free(work);
}

static bool prepare(struct rh_hang_work *work)
{
    if (work->command->kind == RH_COMMAND_WAIT_VALUE)
        return rh_hang_join(work, NULL);
    const struct rh_launch *launch = &work->command->launch;
    work->threads = launch->block[0] * launch->block[1] * launch->block[2];
    work->capacity = capacity_for(launch, work->threads, work->origin.static_shared + launch->dynamic_shared);
    return !rh_check_may_wait(work->origin.kernel) || (work->holders = calloc(RH_HANG_HOLDERS, sizeof *work->holders));
}

/* Threads inherit names, and outsiders.c tells the runtime's own by theirs. */
static void name_thread(const struct rh_task *task, const char *name)
{
    if (task->command.kind == RH_COMMAND_HOST_CALL)
        prctl(PR_SET_NAME, name);
}

bool rh_hang_begin(struct rh_hang_stream *stream, const struct rh_task *task, const struct rh_check_run *run)
{
    name_thread(task, "host function");
    struct rh_hang_origin origin = stream->origin_of(task);
    if (origin.kernel ? origin.kernel->is_unchecked : task->command.kind != RH_COMMAND_WAIT_VALUE)
        return true;
    struct rh_hang_work *work = malloc(sizeof *work);
    if (!work)
        return false;
    *work = (struct rh_hang_work){stream, &task->command, run, .origin = origin};
    if (!prepare(work)) {
        destroy(work);
        return false;
    }
    pthread_mutex_lock(&process->lock);
    stream->work = work;
    pthread_mutex_unlock(&process->lock);
    return true;
}

void rh_hang_end(struct rh_hang_stream *stream, const struct rh_task *task)
{
    struct rh_hang_work *work = stream->work;
    name_thread(task, "rosehip-stream");
    pthread_mutex_lock(&process->lock);
    stream->work = NULL;
    process->stirred = rh_hang_tick();
    pthread_mutex_unlock(&process->lock);
    if (work)
        destroy(work);
}

bool rh_hang_value_holds(struct rh_hang_work *work)
{
    const struct rh_value *value = &work->command->value;
    struct rh_hang_worker *worker = work->workers;
    worker->period_start = rh_hang_tick();
    if (rh_value_holds(value, rh_value_read(value)))
        return true;
    rh_addresses_add(&worker->footprint.reads, (uintptr_t)value->address, value->size);
    worker->footprint.reach = RH_REACH_PROCESS;
    rh_hang_end_period(worker);
    return false;
}
