#include "core/stream/shared_event.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "system/futex.h"
#include "system/shared_file.h"

struct counters {
    _Atomic uint32_t recorded, reached; /* they wrap */
    _Atomic pid_t recorder;
};

struct rh_shared_event {
    atomic_int references;
    int descriptor;
    struct counters *counters;
};

/* A record or a wait that a stream has yet to come to. */
struct errand {
    struct rh_shared_event *event;
    uint32_t count;
};

static hipError_t adopt(int descriptor, struct rh_shared_event **result)
{
    struct rh_shared_event *event = malloc(sizeof *event);
    void *counters = mmap(NULL, sizeof(struct counters), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (event && counters != MAP_FAILED) {
        *event = (struct rh_shared_event){1, descriptor, counters};
        *result = event;
        return hipSuccess;
    }
    if (counters != MAP_FAILED)
        munmap(counters, sizeof(struct counters));
    close(descriptor);
    free(event);
    return hipErrorOutOfMemory;
}

hipError_t rh_shared_event_create(struct rh_shared_event **event)
{
    int descriptor = rh_shared_file_create(sizeof(struct counters));
    return descriptor < 0 ? hipErrorOutOfMemory : adopt(descriptor, event);
}

hipError_t rh_shared_event_export(const struct rh_shared_event *event, hipIpcEventHandle_t *handle)
{
    struct rh_shared_file_name name = rh_shared_file_name(event->descriptor);
    *handle = (hipIpcEventHandle_t){{0}};
    memcpy(handle->reserved, &name, sizeof name);
    return hipSuccess;
}

hipError_t rh_shared_event_import(const hipIpcEventHandle_t *handle, struct rh_shared_event **event)
{
    struct rh_shared_file_name name;
    memcpy(&name, handle->reserved, sizeof name);
    if (name.process == getpid())
        return hipErrorInvalidContext;
    int descriptor = rh_shared_file_open(&name, sizeof(struct counters));
    return descriptor < 0 ? hipErrorInvalidValue : adopt(descriptor, event);
}

void rh_shared_event_release(struct rh_shared_event *event)
{
    if (!event || --event->references)
        return;
    munmap(event->counters, sizeof(struct counters));
    close(event->descriptor);
    free(event);
}

static bool precedes(uint32_t a, uint32_t b)
{
    return (int32_t)(a - b) < 0;
}

static void advance(struct counters *counters, uint32_t count)
{
    uint32_t seen = counters->reached;
    while (precedes(seen, count) && !atomic_compare_exchange_weak(&counters->reached, &seen, count))
        continue;
    rh_futex_wake(&counters->reached, INT_MAX);
}

/* Gives up if the process that recorded the event has died. */
static hipError_t await(struct counters *counters, uint32_t count)
{
    for (uint32_t seen; precedes(seen = counters->reached, count);) {
        if (kill(counters->recorder, 0) && precedes(counters->reached, count))
            return hipErrorOperatingSystem;
        rh_futex_wait(&counters->reached, seen);
    }
    return hipSuccess;
}

static void end_errand(struct errand *errand)
{
    rh_shared_event_release(errand->event);
    free(errand);
}

static void run_record(void *context)
{
    struct errand *errand = context;
    advance(errand->event->counters, errand->count);
    end_errand(errand);
}

static void run_wait(void *context)
{
    struct errand *errand = context;
    await(errand->event->counters, errand->count);
    end_errand(errand);
}

static hipError_t send_errand(struct rh_shared_event *event, uint32_t count, void (*run)(void *context),
                              struct rh_stream *stream)
{
    struct errand *errand = malloc(sizeof *errand);
    if (!errand)
        return hipErrorOutOfMemory;
    *errand = (struct errand){event, count};
    event->references++;
    struct rh_command command = {.kind = RH_COMMAND_HOST_CALL, .host_call = {run, errand, NULL}};
    hipError_t err = rh_stream_submit(stream, &command);
    if (err)
        end_errand(errand);
    return err;
}

hipError_t rh_shared_event_record(struct rh_shared_event *event, struct rh_stream *stream)
{
    struct counters *counters = event->counters;
    counters->recorder = getpid();
    uint32_t count = ++counters->recorded;
    hipError_t err = send_errand(event, count, run_record, stream);
    if (err)
        advance(counters, count);
    return err;
}

hipError_t rh_shared_event_follow(struct rh_shared_event *event, struct rh_stream *stream)
{
    uint32_t count = event->counters->recorded;
    return precedes(event->counters->reached, count) ? send_errand(event, count, run_wait, stream) : hipSuccess;
}

hipError_t rh_shared_event_wait(struct rh_shared_event *event, bool block)
{
    uint32_t count = event->counters->recorded;
    if (block)
        return await(event->counters, count);
    return precedes(event->counters->reached, count) ? hipErrorNotReady : hipSuccess;
}
