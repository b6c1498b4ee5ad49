#include "libraries/common/job.h"

#include <assert.h>
#include <stdio.h>

enum { MOST_BLOCKS_X = 1 << 22, MOST_BLOCKS_Y = 65535 };

static const struct rh_library_interface *runtime(void)
{
    return __rosehip_library_interface();
}

void rh_job_begin(struct rh_job *job, const char *name, hipStream_t stream)
{
    job->name = name;
    job->stream = stream;
    job->facts = (struct rh_stream_facts){0};
    job->scratch_count = 0;
    job->status = rh_status_of(runtime()->look_at(stream, &job->facts));
}

bool rh_job_note(struct rh_job *job, enum rh_status status)
{
    if (!job->status && rh_has_failed(status))
        job->status = status;
    return !job->status;
}

enum rh_status rh_job_end(struct rh_job *job)
{
    while (job->scratch_count)
        rh_job_note(job, rh_status_of(hipFreeAsync(job->scratch[--job->scratch_count], job->stream)));
    return job->status;
}

bool rh_job_require_providers(struct rh_job *job)
{
    if (!job->status && !rh_job_has_providers(job))
        job->status = rh_unsupported(job->name, "AMD GPUs");
    return !job->status;
}

enum rh_status rh_require_providers(const char *name, hipStream_t stream)
{
    struct rh_job job;
    rh_job_begin(&job, name, stream);
    return job.status || rh_job_require_providers(&job) ? RH_OK : job.status;
}

void *rh_job_scratch(struct rh_job *job, size_t size)
{
    void *address;
    assert(job->scratch_count < RH_MOST_SCRATCH);
    if (job->status || !rh_job_note(job, rh_status_of(runtime()->borrow(job->stream, size ? size : 1, &address))))
        return NULL;
    return job->scratch[job->scratch_count++] = address;
}

struct rh_view rh_job_matrices(struct rh_job *job, enum rh_number type, int64_t rows, int64_t columns, int64_t batch)
{
    struct rh_array array = {.ld = rh_most(rows, 1), .stride = rows * columns, .type = type};
    array.address = rh_job_scratch(job, array.stride * batch * rh_size_of(type));
    return rh_view_of_matrix(array, rows, columns);
}

void rh_job_fill(struct rh_job *job, void *address, int byte, size_t size)
{
    if (!job->status && size)
        rh_job_note(job, rh_status_of(hipMemsetAsync(address, byte, size, job->stream)));
}

void rh_job_copy(struct rh_job *job, void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    if (job->status || !size)
        return;
    rh_job_note(job, rh_status_of(kind == hipMemcpyDeviceToHost ? hipMemcpyWithStream(to, from, size, kind, job->stream)
                                                                : hipMemcpyAsync(to, from, size, kind, job->stream)));
}

void rh_job_submit(struct rh_job *job, struct rh_routine routine, bool awaited)
{
    routine.name = job->name;
    routine.needs_host |= awaited;
    if (rh_job_require_providers(job))
        rh_job_note(job, rh_status_of(runtime()->submit(job->stream, &routine, awaited)));
}

void rh_job_run_aside(struct rh_job *job, struct rh_routine routine)
{
    routine.name = job->name;
    if (!job->status)
        rh_job_note(job, rh_status_of(runtime()->run_aside(job->facts.device, &routine)));
}

void rh_job_wait_for_device(struct rh_job *job)
{
    if (!job->status)
        rh_job_note(job, rh_status_of(runtime()->wait(job->facts.device)));
}

void rh_job_launch(struct rh_job *job, struct rh_kernel_file *file, const char *kernel, enum rh_number type,
                   struct rh_span span, const void *argument)
{
    static const char *const endings[RH_OTHER_NUMBER] = {
        [RH_NO_NUMBER] = "", [RH_F32] = "_f32", [RH_F64] = "_f64", [RH_C32] = "_c32",
        [RH_C64] = "_c64",   [RH_I32] = "_i64", [RH_I64] = "_i64",
    };
    if (job->status || span.x <= 0 || span.y <= 0)
        return;
    char name[64];
    snprintf(name, sizeof name, "%s%s", kernel, endings[rh_working_type(type)]);
    /* Each shape of block is compiled apart, so there are few. */
    unsigned width = span.y == 1 || span.x > RH_BLOCK / 2 ? RH_BLOCK : span.x > 8 ? 32 : span.x > 1 ? 4 : 1;
    struct rh_kernel_call call = {file,
                                  name,
                                  job->name,
                                  {RH_MIN(rh_divide_up(span.x, width), MOST_BLOCKS_X),
                                   RH_MIN(rh_divide_up(span.y, RH_BLOCK / width), MOST_BLOCKS_Y), 1},
                                  {width, RH_BLOCK / width, 1},
                                  argument};
    rh_job_note(job, rh_status_of(runtime()->launch(job->stream, &call)));
}

void rh_each(size_t count, void (*body)(void *context, size_t index), void *context)
{
    runtime()->each(count, body, context);
}

unsigned rh_workers(void)
{
    return runtime()->worker_count();
}
