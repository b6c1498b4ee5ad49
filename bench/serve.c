/* What a worker does for each of the driver's requests. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "../tests/support/idle.h"
#include "data.h"
#include "worker.h"

enum { MAX_BATCH = 10000, WARM_UP_LAUNCHES = 40, MAX_SETTLING_SECONDS = 10, GRAPH_KERNELS = 16 };
static const double batch_seconds = 0.02, warm_up_seconds = 0.1;

struct job {
    const struct peer *peer;
    const struct benchmark *benchmark;
    struct data data;
    struct problem problem; /* with the peer's arrays */
    int batch;
    void *returned; /* where round trips end */
};

static bool run_once(struct job *job)
{
    if (job->benchmark->kind == GRAPH_REPLAYS)
        return job->peer->replay();
    if (job->benchmark->kind != ROUND_TRIPS)
        return job->peer->launch(&job->problem);
    const struct argument *source = &job->data.before.arguments[0];
    void *array = job->problem.arguments[0].value.array;
    if (!job->returned && !(job->returned = malloc(array_size(source))))
        return peer_fail("out of memory");
    return job->peer->upload(array, source->value.array, array_size(source)) &&
           job->peer->download(job->returned, array, array_size(source));
}

static bool run_batch(struct job *job, int launches, double *seconds)
{
    double start = seconds_now();
    for (int k = 1; k <= launches; k++) {
        bool waits = k == launches || job->benchmark->kind == SYNCHRONOUS_LAUNCHES;
        if (!run_once(job) || (waits && !job->peer->wait()))
            return false;
    }
    *seconds = (seconds_now() - start) / launches;
    return true;
}

static bool check_array(const struct job *job, int k)
{
    const struct argument *expected = &job->data.after.arguments[k];
    void *got = malloc(array_size(expected));
    if (!got)
        return peer_fail("out of memory");
    bool right = job->peer->download(got, job->problem.arguments[k].value.array, array_size(expected)) &&
                 data_matches(job->benchmark, expected, got);
    free(got);
    return right;
}

/* Puts the outputs back as they started, launches once, and compares. */
static bool run_checked(struct job *job, double *seconds)
{
    const struct argument *before = job->data.before.arguments;
    for (int k = 0; before[k].kind != END; k++)
        if (before[k].written &&
            !job->peer->upload(job->problem.arguments[k].value.array, before[k].value.array, array_size(&before[k])))
            return false;
    if (!run_batch(job, 1, seconds))
        return false;
    for (int k = 0; before[k].kind != END; k++)
        if (before[k].written && !check_array(job, k))
            return false;
    return true;
}

static bool prepare(struct job *job, struct request request, double *seconds)
{
    job->benchmark = suite[request.benchmark];
    if (!data_open(&job->data, job->benchmark, request.scale, WORKER_DATA_FILE))
        return false;
    job->problem = job->data.before;
    for (struct argument *argument = job->problem.arguments; argument->kind != END; argument++) {
        if (argument->kind == SCALAR)
            continue;
        const void *initial = argument->value.array;
        if (!job->peer->allocate(array_size(argument), &argument->value.array) ||
            (!argument->written && !job->peer->upload(argument->value.array, initial, array_size(argument))))
            return false;
    }
    double start = seconds_now();
    if (!job->peer->load(job->benchmark) ||
        (job->benchmark->kind == GRAPH_REPLAYS && !job->peer->capture(&job->problem, GRAPH_KERNELS)))
        return false;
    double loading = seconds_now() - start;
    bool right = run_checked(job, seconds);
    *seconds += loading;
    return right;
}

/* A runtime may still be compiling better code. It finishes on its own time, not on another peer's or in a batch. */
static bool settle(void)
{
    wait_until_idle(MAX_SETTLING_SECONDS);
    return true;
}

/* Counts only the fastest launch's time against the allowance, so that a late compile does not cut it short. */
static bool warm_up(struct job *job)
{
    double least = 1e9, seconds;
    for (int k = 0; k < 3 || (k < WARM_UP_LAUNCHES && k * least < warm_up_seconds); k++) {
        if (!run_batch(job, 1, &seconds))
            return false;
        least = seconds < least ? seconds : least;
    }
    bool fixed = job->benchmark->kind == QUEUED_LAUNCHES || batch_seconds / least >= MAX_BATCH;
    job->batch = fixed ? MAX_BATCH : 1 + (int)(batch_seconds / least);
    return true;
}

static void release_arrays(struct job *job)
{
    for (const struct argument *argument = job->problem.arguments; argument->kind != END; argument++)
        if (argument->kind != SCALAR)
            job->peer->release(argument->value.array);
    job->problem.arguments[0].kind = END;
}

static bool finish(struct job *job)
{
    double seconds;
    bool right = run_checked(job, &seconds);
    release_arrays(job);
    free(job->returned);
    job->returned = NULL;
    data_close(&job->data);
    return right;
}

/* getrusage() would count the driver's memory too, from before the exec. */
static long peak_resident(void)
{
    char line[200];
    long size = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            size = strtol(line + 6, NULL, 10);
    fclose(status);
    return size;
}

static bool serve(struct job *job, struct request request, struct reply *reply)
{
    switch (request.command) {
    case OPEN:
        return job->peer->open(reply->text, sizeof reply->text);
    case PREPARE:
        return prepare(job, request, &reply->seconds);
    case WARM_UP:
        return warm_up(job) && settle();
    case TIME:
        return run_batch(job, job->batch, &reply->seconds) && settle();
    default:
        return finish(job);
    }
}

int worker_serve(const struct peer *peer)
{
    struct job job = {.peer = peer};
    struct request request;
    while (recv(WORKER_SOCKET, &request, sizeof request, 0) == sizeof request) {
        struct reply reply = {0};
        reply.ok = serve(&job, request, &reply);
        reply.resident = peak_resident();
        if (!reply.ok)
            snprintf(reply.text, sizeof reply.text, "%s", peer_failure());
        if (send(WORKER_SOCKET, &reply, sizeof reply, MSG_NOSIGNAL) != sizeof reply)
            return 1;
    }
    if (job.benchmark && job.benchmark->kind == WHOLE_PROGRAM)
        release_arrays(&job);
    return 0;
}
