#include "libraries/fft/field.h"

#include <stdlib.h>
#include <string.h>

#include "libraries/fft/fft.h"

enum rh_status rh_rocfft_brick_create(struct rh_rocfft_call *call)
{
    if (!call->out || !call->lower || !call->upper || !call->in.strides || call->rank < 2 || call->rank > RH_FFT_AXES)
        return RH_BAD_VALUE;
    struct rh_fft_brick brick = {.lengths = {1, 1, 1, 1}, .rank = (int)call->rank - 1, .device = call->device};
    double span = 0;
    for (int i = 0; i <= brick.rank; i++) {
        int axis = i == brick.rank ? RH_BATCH_AXIS : i;
        span += ((double)call->upper[i] + 1) * ((double)call->in.strides[i] + 1);
        if (call->upper[i] < call->lower[i] || span >= RH_MOST_POINTS)
            return RH_BAD_VALUE;
        brick.lower[axis] = (int64_t)call->lower[i];
        brick.lengths[axis] = (int64_t)(call->upper[i] - call->lower[i]);
        brick.strides[axis] = (int64_t)call->in.strides[i];
    }
    struct rh_fft_brick *made = *(void **)call->out = malloc(sizeof *made);
    return made ? RH_GIVE(struct rh_fft_brick, made, brick) : RH_NO_MEMORY;
}

enum rh_status rh_rocfft_brick_destroy(struct rh_rocfft_call *call)
{
    free(call->brick);
    return RH_OK;
}

enum rh_status rh_rocfft_field_create(struct rh_rocfft_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    *(void **)call->out = calloc(1, sizeof(struct rh_fft_field));
    return *(void **)call->out ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_rocfft_field_destroy(struct rh_rocfft_call *call)
{
    struct rh_fft_field *field = call->field;
    if (field)
        free(field->bricks);
    free(field);
    return RH_OK;
}

enum rh_status rh_rocfft_field_add_brick(struct rh_rocfft_call *call)
{
    struct rh_fft_field *field = call->field;
    if (!field || !call->brick)
        return RH_BAD_POINTER;
    struct rh_fft_brick *bricks = realloc(field->bricks, (field->count + 1) * sizeof *bricks);
    if (!bricks)
        return RH_NO_MEMORY;
    bricks[field->count++] = *(struct rh_fft_brick *)call->brick;
    field->bricks = bricks;
    return RH_OK;
}

enum rh_status rh_fft_field_copy(struct rh_fft_field *to, const struct rh_fft_field *from)
{
    size_t size = from->count * sizeof *from->bricks;
    struct rh_fft_brick *bricks = size ? malloc(size) : NULL;
    if (bricks)
        memcpy(bricks, from->bricks, size);
    *to = (struct rh_fft_field){bricks ? from->count : 0, bricks};
    return bricks || !size ? RH_OK : RH_NO_MEMORY;
}

static int64_t volume_of(const int64_t *lengths)
{
    return lengths[0] * lengths[1] * lengths[2] * lengths[3];
}

static bool overlap(const struct rh_fft_brick *a, const struct rh_fft_brick *b)
{
    for (int axis = 0; axis < RH_FFT_AXES; axis++)
        if (rh_most(a->lower[axis], b->lower[axis]) >=
            rh_least(a->lower[axis] + a->lengths[axis], b->lower[axis] + b->lengths[axis]))
            return false;
    return true;
}

bool rh_fft_field_covers(const struct rh_fft_field *field, const struct rh_fft_shape *shape,
                         const struct rh_fft_layout *layout)
{
    static char anywhere[2 * sizeof(double)];
    struct rh_fft_data whole = rh_fft_data_of(shape, layout, (char *[]){anywhere, anywhere});
    int64_t volume = 0;
    for (const struct rh_fft_brick *brick = field->bricks; brick < field->bricks + field->count; brick++) {
        for (int axis = 0; axis < RH_FFT_AXES; axis++)
            if (brick->rank != shape->rank || brick->lower[axis] + brick->lengths[axis] > whole.lengths[axis])
                return false;
        for (const struct rh_fft_brick *other = field->bricks; other < brick; other++)
            if (overlap(brick, other))
                return false;
        volume += volume_of(brick->lengths);
    }
    return volume == volume_of(whole.lengths);
}

/* In elements, from its first to its last. */
static int64_t span_of(const struct rh_fft_brick *brick)
{
    int64_t span = 1;
    for (int axis = 0; axis < RH_FFT_AXES; axis++)
        span += (brick->lengths[axis] - 1) * brick->strides[axis];
    return volume_of(brick->lengths) ? span : 0;
}

static void move_brick(struct rh_job *job, const struct rh_fft_brick *brick, char *array, struct rh_fft_data part,
                       bool gathers)
{
    int64_t size = rh_size_of(part.real), offset = 0;
    struct rh_fft_data own = {array, part.im ? array + size : NULL, .real = part.real};
    for (int axis = 0; axis < RH_FFT_AXES; axis++) {
        own.lengths[axis] = part.lengths[axis] = brick->lengths[axis];
        own.strides[axis] = brick->strides[axis] * (part.im ? 2 : 1);
        offset += brick->lower[axis] * part.strides[axis] * size;
    }
    part.re += offset;
    part.im = part.im ? part.im + offset : NULL;
    rh_fft_copy(job, gathers ? &part : &own, gathers ? &own : &part, 1);
}

/* A brick of another device goes through a copy. Its gaps do too, so that they stay as they were. */
void rh_fft_field_move(struct rh_job *job, const struct rh_fft_field *field, void *const *buffers,
                       const struct rh_fft_data *whole, bool gathers)
{
    int64_t size = rh_size_of(whole->real) * (whole->im ? 2 : 1), most = 0;
    for (size_t i = 0; i < field->count; i++) {
        rh_job_note(job, (buffers && buffers[i]) || !span_of(&field->bricks[i]) ? RH_OK : RH_FAILED);
        if (field->bricks[i].device != job->facts.device)
            most = rh_most(most, span_of(&field->bricks[i]));
    }
    char *copy = most ? rh_job_scratch(job, most * size) : NULL;
    for (size_t i = 0; buffers && i < field->count && !job->status; i++) {
        const struct rh_fft_brick *brick = &field->bricks[i];
        int64_t foreign = brick->device != job->facts.device ? span_of(brick) * size : 0;
        rh_job_copy(job, copy, buffers[i], foreign, hipMemcpyDefault);
        if (span_of(brick))
            move_brick(job, brick, foreign ? copy : buffers[i], *whole, gathers);
        rh_job_copy(job, buffers[i], copy, gathers ? 0 : foreign, hipMemcpyDefault);
    }
    /* The other devices' streams know nothing of this one. */
    if (most && !job->status)
        rh_job_note(job, rh_status_of(hipStreamSynchronize(job->stream)));
}
