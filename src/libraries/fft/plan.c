/* Runs a transform on its own data where the device can, and else on a dense copy. */
#include "libraries/fft/plan.h"

#include <stdlib.h>
#include <string.h>

static int64_t first_length(const struct rh_fft_shape *shape, const struct rh_fft_layout *layout)
{
    bool is_half = rh_is_complex(layout->type) && shape->in.type != shape->out.type;
    return is_half ? shape->lengths[0] / 2 + 1 : shape->lengths[0];
}

void rh_fft_complete(struct rh_fft_shape *shape, bool in_place)
{
    for (struct rh_fft_layout *layout = &shape->in; layout <= &shape->out; layout++) {
        bool is_padded = in_place && !rh_is_complex(layout->type);
        int64_t extent = 1;
        for (int axis = 0; axis < RH_FFT_AXES; axis++) {
            int64_t *stride = &layout->strides[axis];
            bool is_unused = axis >= shape->rank && shape->lengths[axis] == 1;
            *stride = *stride && !is_unused ? *stride : extent;
            extent = *stride * (axis        ? shape->lengths[axis]
                                : is_padded ? shape->lengths[0] / 2 * 2 + 2
                                            : first_length(shape, layout));
        }
    }
}

struct rh_fft_data rh_fft_data_of(const struct rh_fft_shape *shape, const struct rh_fft_layout *layout,
                                  char *const arrays[2])
{
    bool is_interleaved = rh_is_complex(layout->type) && !layout->is_planar;
    struct rh_fft_data data = {.re = arrays[0], .real = rh_real_of(layout->type)};
    data.im = is_interleaved ? arrays[0] + rh_size_of(data.real) : layout->is_planar ? arrays[1] : NULL;
    for (int axis = 0; axis < RH_FFT_AXES; axis++) {
        data.lengths[axis] = axis ? shape->lengths[axis] : first_length(shape, layout);
        data.strides[axis] = layout->strides[axis] * (is_interleaved ? 2 : 1);
    }
    return data;
}

/* In place, each row must be written where it was read. */
static bool rows_stay(const struct rh_fft_shape *shape)
{
    int64_t in = rh_size_of(shape->in.type), out = rh_size_of(shape->out.type);
    bool stay = shape->in.is_planar == shape->out.is_planar && shape->in.strides[0] == shape->out.strides[0] &&
                (in == out || shape->in.strides[0] == 1);
    for (int axis = 1; axis < RH_FFT_AXES; axis++)
        stay &= shape->lengths[axis] == 1 || shape->in.strides[axis] * in == shape->out.strides[axis] * out;
    return stay;
}

static bool runs_as_it_is(const struct rh_job *job, const struct rh_fft_shape *shape, bool in_place)
{
    return rh_is_classic(shape->in.type) && (!in_place || rows_stay(shape)) &&
           (rh_job_is_on_cpu(job) || rh_cufft_takes(shape));
}

static struct rh_fft_shape dense_form(const struct rh_fft_shape *shape)
{
    struct rh_fft_shape dense = *shape;
    dense.in = (struct rh_fft_layout){.type = rh_working_type(shape->in.type)};
    dense.out = (struct rh_fft_layout){.type = rh_working_type(shape->out.type)};
    dense.scale = 1;
    rh_fft_complete(&dense, false);
    return dense;
}

static bool is_same_layout(const struct rh_fft_layout *a, const struct rh_fft_layout *b)
{
    return a->type == b->type && a->is_planar == b->is_planar && !memcmp(a->strides, b->strides, sizeof a->strides);
}

static struct rh_fft_way *make_way(struct rh_job *job, const struct rh_fft_shape *shape)
{
    struct rh_fft_way *way = malloc(sizeof *way);
    if (way) {
        *way = (struct rh_fft_way){.shape = *shape, .device = job->facts.device, .lock = PTHREAD_MUTEX_INITIALIZER};
        if (!rh_job_is_on_cpu(job))
            rh_cufft_prepare(job, way);
        else if (!(way->cpu = rh_cpu_fft_create(shape)))
            rh_job_note(job, RH_NO_MEMORY);
    }
    if (rh_job_note(job, way ? RH_OK : RH_NO_MEMORY))
        return way;
    free(way);
    return NULL;
}

/* All of a plan's shapes have the same lengths. */
static struct rh_fft_way *way_for(struct rh_job *job, struct rh_fft_plan *plan, const struct rh_fft_shape *shape)
{
    if (!rh_job_require_providers(job))
        return NULL;
    pthread_mutex_lock(&plan->lock);
    struct rh_fft_way *way = plan->ways;
    while (way && (way->device != job->facts.device || way->shape.scale != shape->scale ||
                   !is_same_layout(&way->shape.in, &shape->in) || !is_same_layout(&way->shape.out, &shape->out)))
        way = way->next;
    if (!way && (way = make_way(job, shape))) {
        way->next = plan->ways;
        plan->ways = way;
    }
    pthread_mutex_unlock(&plan->lock);
    return way;
}

static bool is_empty(const struct rh_fft_shape *shape)
{
    return !shape->lengths[0] || !shape->lengths[1] || !shape->lengths[2] || !shape->lengths[3];
}

enum rh_status rh_fft_prepare(struct rh_fft_plan *plan, const char *name, const struct rh_fft_shape *shape,
                              bool in_place)
{
    struct rh_job job;
    struct rh_fft_shape dense = dense_form(shape);
    rh_job_begin(&job, name, NULL);
    if (!is_empty(shape))
        way_for(&job, plan, runs_as_it_is(&job, shape, in_place) ? shape : &dense);
    return rh_job_end(&job);
}

static hipError_t run(const void *arguments, struct rh_native_queue *queue)
{
    const struct rh_fft_task *task = arguments;
    struct rh_fft_way *way = task->way;
    pthread_mutex_lock(&way->lock);
    hipError_t err = !way->cpu                                                           ? rh_cufft_run(task, queue)
                     : rh_cpu_fft_run(way->cpu, &task->in, &task->out, task->is_inverse) ? hipSuccess
                                                                                         : hipErrorOutOfMemory;
    pthread_mutex_unlock(&way->lock);
    return err;
}

/* `width` real numbers make an element. */
static void touch_array(struct rh_toucher *toucher, const struct rh_fft_data *data, const char *array, int width,
                        enum rh_touch how)
{
    int64_t size = rh_size_of(data->real), run = data->strides[0] == width ? data->lengths[0] : 1;
    for (int64_t row = 0; row < data->lengths[1] * data->lengths[2] * data->lengths[3]; row++) {
        int64_t offset = 0, rest = row;
        for (int axis = 1; axis < RH_FFT_AXES; rest /= data->lengths[axis++])
            offset += rest % data->lengths[axis] * data->strides[axis];
        for (int64_t i = 0; i < data->lengths[0]; i += run)
            if (!toucher->touch(toucher, array, array + (offset + i * data->strides[0]) * size, run * width * size,
                                how))
                return;
    }
}

static void describe(const void *arguments, struct rh_toucher *toucher)
{
    const struct rh_fft_task *task = arguments;
    for (const struct rh_fft_data *data = &task->in; data <= &task->out; data++) {
        enum rh_touch how = data == &task->in ? RH_TOUCH_READ : RH_TOUCH_WRITE;
        bool is_interleaved = data->im == data->re + rh_size_of(data->real);
        touch_array(toucher, data, data->re, is_interleaved ? 2 : 1, how);
        if (data->im && !is_interleaved)
            touch_array(toucher, data, data->im, 1, how);
    }
}

static struct rh_fft_data scratch_for(struct rh_job *job, const struct rh_fft_shape *shape,
                                      const struct rh_fft_layout *layout)
{
    size_t size = layout->strides[RH_BATCH_AXIS] * shape->lengths[RH_BATCH_AXIS] * rh_size_of(layout->type);
    char *array = rh_job_scratch(job, size);
    return array ? rh_fft_data_of(shape, layout, (char *[]){array, NULL}) : (struct rh_fft_data){0};
}

enum rh_status rh_fft_execute(struct rh_fft_plan *plan, const char *name, hipStream_t stream,
                              const struct rh_fft_shape *shape, bool is_inverse, char *const in[2], char *const out[2])
{
    if (is_empty(shape))
        return RH_OK;
    struct rh_job job;
    rh_job_begin(&job, name, stream);
    struct rh_fft_task given = {name, NULL, rh_fft_data_of(shape, &shape->in, in),
                                rh_fft_data_of(shape, &shape->out, out), is_inverse};
    struct rh_fft_task task = given;
    bool is_aligned = ((uintptr_t)in[0] | (uintptr_t)out[0]) % rh_size_of(rh_complex_of(shape->in.type)) == 0;
    bool is_copied = !runs_as_it_is(&job, shape, in[0] == out[0]) || (!is_aligned && !rh_job_is_on_cpu(&job));
    struct rh_fft_shape form = is_copied ? dense_form(shape) : *shape;
    task.way = way_for(&job, plan, &form);
    if (is_copied) {
        task.in = scratch_for(&job, &form, &form.in);
        task.out = form.in.type == form.out.type ? task.in : scratch_for(&job, &form, &form.out);
        rh_fft_copy(&job, &task.in, &given.in, 1);
    }
    plan->has_run = true;
    rh_job_submit(&job, (struct rh_routine){.run = run, .describe = describe, .arguments = &task, .size = sizeof task},
                  false);
    if (is_copied)
        rh_fft_copy(&job, &given.out, &task.out, shape->scale);
    return rh_job_end(&job);
}

void rh_fft_finish(struct rh_fft_plan *plan)
{
    for (struct rh_fft_way *way; (way = plan->ways); free(way)) {
        struct rh_job job;
        plan->ways = way->next;
        rh_job_begin(&job, "destroying a plan", NULL);
        job.facts.device = way->device;
        if (plan->has_run)
            rh_job_wait_for_device(&job);
        if (way->cpu)
            rh_cpu_fft_destroy(way->cpu);
        else
            rh_cufft_destroy(&job, way);
    }
    plan->has_run = false;
}
