/* rocFFT, whose plans have one direction and placement. */
#include <math.h>
#include <rocfft/rocfft.h>
#include <stdlib.h>

#include "libraries/fft/fft.h"
#include "libraries/fft/field.h"

/* A description of a plan, or of a run. */
struct settings {
    struct side {
        rocfft_array_type type;
        size_t offsets[2];
        int64_t strides[RH_FFT_AXES];
    } sides[2];
    struct rh_fft_field fields[2]; /* with bricks, one stands in for its side's strides */
    double scale;
    hipStream_t stream;
    struct rh_fft_callback callbacks[2];
};

static const struct settings usual = {{{.type = rocfft_array_type_unset}, {.type = rocfft_array_type_unset}},
                                      .scale = 1};

struct rocfft_plan_t {
    struct rh_fft_plan plan;
    struct rh_fft_shape shape;
    struct settings settings;
    bool is_inverse, in_place;
};

int rh_rocfft_status(enum rh_status status)
{
    return !rh_has_failed(status)                             ? rocfft_status_success
           : status == RH_BAD_SIZE                            ? rocfft_status_invalid_dimensions
           : status == RH_BAD_TYPE                            ? rocfft_status_invalid_array_type
           : status >= RH_BAD_HANDLE && status <= RH_BAD_ENUM ? rocfft_status_invalid_arg_value
                                                              : rocfft_status_failure;
}

/* For setting up, and for work buffers: a transform finds its own. */
enum rh_status rh_rocfft_accept(struct rh_rocfft_call *call)
{
    (void)call;
    return RH_OK;
}

enum rh_status rh_rocfft_get_version_string(struct rh_rocfft_call *call)
{
    static const char version[] = RH_VERSION_TEXT(rocfft_version_major, rocfft_version_minor, rocfft_version_patch);
    return rh_give_text(call->out, call->size, version) ? RH_BAD_VALUE : RH_OK;
}

enum rh_status rh_rocfft_create_settings(struct rh_rocfft_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    struct settings *settings = *(void **)call->out = malloc(sizeof *settings);
    if (settings)
        *settings = usual;
    return settings ? RH_OK : RH_NO_MEMORY;
}

static void forget_fields(struct settings *settings)
{
    free(settings->fields[0].bricks);
    free(settings->fields[1].bricks);
}

enum rh_status rh_rocfft_add_field(struct rh_rocfft_call *call)
{
    struct settings *settings = call->object;
    const struct rh_fft_field *field = call->field;
    if (!settings || !field || !field->count)
        return RH_BAD_VALUE;
    if (settings->fields[call->side].count)
        return rh_unsupported(call->name, "a second field on one side");
    return rh_fft_field_copy(&settings->fields[call->side], field);
}

enum rh_status rh_rocfft_destroy_settings(struct rh_rocfft_call *call)
{
    if (call->object)
        forget_fields(call->object);
    free(call->object);
    return RH_OK;
}

enum rh_status rh_rocfft_set_scale(struct rh_rocfft_call *call)
{
    return call->object && isfinite(call->scale)
               ? RH_GIVE(double, &((struct settings *)call->object)->scale, call->scale)
               : RH_BAD_VALUE;
}

enum rh_status rh_rocfft_set_stream(struct rh_rocfft_call *call)
{
    return call->object ? RH_GIVE(hipStream_t, &((struct settings *)call->object)->stream, call->stream)
                        : RH_BAD_HANDLE;
}

/* ROCm gives a callback no shared memory. */
enum rh_status rh_rocfft_set_callback(struct rh_rocfft_call *call)
{
    struct settings *settings = call->object;
    if (!settings || call->size)
        return RH_BAD_VALUE;
    settings->callbacks[call->side] = rh_fft_callback_of(call->functions, call->data);
    return RH_OK;
}

static bool is_planar(rocfft_array_type type)
{
    return type == rocfft_array_type_complex_planar || type == rocfft_array_type_hermitian_planar;
}

enum rh_status rh_rocfft_set_layout(struct rh_rocfft_call *call)
{
    struct settings *settings = call->object;
    for (int i = 0; settings && i < 2; i++) {
        const struct rh_rocfft_side *given = i ? &call->to : &call->in;
        struct side *side = &settings->sides[i];
        *side =
            (struct side){.type = (rocfft_array_type)given->type, .strides[RH_BATCH_AXIS] = (int64_t)given->distance};
        for (int part = 0; given->offsets && part <= is_planar(side->type); part++)
            side->offsets[part] = given->offsets[part];
        for (size_t axis = 0; given->strides && axis < RH_MIN(given->rank, RH_BATCH_AXIS); axis++)
            side->strides[axis] = (int64_t)given->strides[axis];
    }
    return settings ? RH_OK : RH_BAD_HANDLE;
}

static bool read_side(const struct side *side, enum rh_number real, bool is_real, bool is_half,
                      struct rh_fft_layout *layout)
{
    *layout = (struct rh_fft_layout){is_real ? real : rh_complex_of(real), is_planar(side->type), {0}};
    for (int axis = 0; axis < RH_FFT_AXES; axis++)
        layout->strides[axis] = side->strides[axis];
    rocfft_array_type first = is_real   ? rocfft_array_type_real
                              : is_half ? rocfft_array_type_hermitian_interleaved
                                        : rocfft_array_type_complex_interleaved;
    return side->type == rocfft_array_type_unset || side->type == first + layout->is_planar * !is_real;
}

static enum rh_status read_plan(const struct rh_rocfft_call *call, rocfft_plan plan)
{
    static const enum rh_number reals[] = {RH_F32, RH_F64, RH_F16};
    struct rh_fft_shape *shape = &plan->shape;
    if (call->rank < 1 || call->rank > RH_BATCH_AXIS)
        return RH_BAD_SIZE;
    if (!call->lengths || (unsigned)call->precision >= RH_COUNT(reals) ||
        (unsigned)call->kind > rocfft_transform_type_real_inverse ||
        (unsigned)call->placement > rocfft_placement_notinplace)
        return RH_BAD_VALUE;
    *shape = (struct rh_fft_shape){
        .rank = (int)call->rank, .lengths = {1, 1, 1, (int64_t)call->batch}, .scale = plan->settings.scale};
    double volume = (double)call->batch;
    for (int axis = 0; axis < shape->rank; axis++) {
        shape->lengths[axis] = (int64_t)call->lengths[axis];
        volume *= (double)call->lengths[axis];
    }
    bool has_real = call->kind >= rocfft_transform_type_real_forward;
    plan->is_inverse =
        call->kind == rocfft_transform_type_complex_inverse || call->kind == rocfft_transform_type_real_inverse;
    plan->in_place = call->placement == rocfft_placement_inplace;
    if (!read_side(&plan->settings.sides[0], reals[call->precision], has_real && !plan->is_inverse, has_real,
                   &shape->in) ||
        !read_side(&plan->settings.sides[1], reals[call->precision], has_real && plan->is_inverse, has_real,
                   &shape->out) ||
        (plan->in_place && shape->in.is_planar != shape->out.is_planar))
        return RH_BAD_TYPE;
    if (volume >= RH_MOST_POINTS)
        return RH_BAD_SIZE;
    return RH_OK;
}

static bool has_fields(const struct rocfft_plan_t *plan)
{
    return plan->settings.fields[0].count || plan->settings.fields[1].count;
}

/* A side with a field is transformed in a dense copy. */
static enum rh_status complete_plan(const char *name, rocfft_plan plan)
{
    struct rh_fft_layout *layouts[] = {&plan->shape.in, &plan->shape.out};
    for (int i = 0; i < 2; i++) {
        const struct rh_fft_field *field = &plan->settings.fields[i];
        if (field->count ? layouts[i]->is_planar : plan->in_place && has_fields(plan))
            return rh_unsupported(name, "a planar field, or a transform in place with only one");
        if (field->count)
            *layouts[i] = (struct rh_fft_layout){.type = layouts[i]->type};
        if (field->count && !rh_fft_field_covers(field, &plan->shape, layouts[i]))
            return RH_BAD_VALUE;
    }
    rh_fft_complete(&plan->shape, plan->in_place && !has_fields(plan));
    return rh_fft_prepare(&plan->plan, name, &plan->shape, plan->in_place && !has_fields(plan));
}

enum rh_status rh_rocfft_plan_create(struct rh_rocfft_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    rocfft_plan plan = call->plan = malloc(sizeof *plan);
    if (!plan)
        return RH_NO_MEMORY;
    *plan = (struct rocfft_plan_t){.plan.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .settings = call->object ? *(struct settings *)call->object : usual};
    struct rh_fft_field *fields = plan->settings.fields;
    bool has_copies = !rh_fft_field_copy(&fields[0], &fields[0]);
    has_copies &= !rh_fft_field_copy(&fields[1], &fields[1]);
    enum rh_status status = has_copies ? read_plan(call, plan) : RH_NO_MEMORY;
    if (status || (status = complete_plan(call->name, plan)))
        rh_rocfft_plan_destroy(call);
    *(rocfft_plan *)call->out = status ? NULL : plan;
    return status;
}

enum rh_status rh_rocfft_plan_destroy(struct rh_rocfft_call *call)
{
    rocfft_plan plan = call->plan;
    if (plan) {
        rh_fft_finish(&plan->plan);
        forget_fields(&plan->settings);
    }
    free(plan);
    return RH_OK;
}

enum rh_status rh_rocfft_plan_get_work_buffer_size(struct rh_rocfft_call *call)
{
    return call->plan ? RH_GIVE(size_t, call->out, 0) : RH_FAILED;
}

static bool find_arrays(const struct side *side, const struct rh_fft_layout *layout, void *const *buffers,
                        char *arrays[2])
{
    int64_t size = rh_size_of(layout->is_planar ? rh_real_of(layout->type) : layout->type);
    for (int part = 0; part <= layout->is_planar; part++) {
        if (!buffers || !buffers[part])
            return false;
        arrays[part] = (char *)buffers[part] + side->offsets[part] * size;
    }
    return true;
}

static enum rh_status execute_on_fields(const struct rh_rocfft_call *call, rocfft_plan plan, hipStream_t stream)
{
    const struct rh_fft_shape *shape = &plan->shape;
    const struct rh_fft_field *fields = plan->settings.fields;
    const struct rh_fft_layout *layouts[] = {&shape->in, &shape->out};
    void **buffers[] = {call->in.buffers, plan->in_place ? call->in.buffers : call->to.buffers};
    char *arrays[2][2] = {0};
    struct rh_job job;
    rh_job_begin(&job, call->name, stream);
    for (int i = 0; i < 2; i++) {
        int64_t count = layouts[i]->strides[RH_BATCH_AXIS] * shape->lengths[RH_BATCH_AXIS];
        if (fields[i].count)
            arrays[i][0] = rh_job_scratch(&job, count * rh_size_of(layouts[i]->type));
        else if (!find_arrays(&plan->settings.sides[i], layouts[i], buffers[i], arrays[i]))
            rh_job_note(&job, RH_FAILED);
    }
    for (int i = 0; i < 2 && !job.status; i++) {
        struct rh_fft_data whole = rh_fft_data_of(shape, layouts[i], arrays[i]);
        if (i)
            rh_job_note(&job,
                        rh_fft_execute(&plan->plan, call->name, stream, shape, plan->is_inverse, arrays[0], arrays[1]));
        rh_fft_field_move(&job, &fields[i], buffers[i], &whole, !i);
    }
    return rh_job_end(&job);
}

enum rh_status rh_rocfft_execute(struct rh_rocfft_call *call)
{
    rocfft_plan plan = call->plan;
    const struct settings *info = call->object ? call->object : &usual;
    if (plan && has_fields(plan))
        return info->callbacks[0].function || info->callbacks[1].function
                   ? rh_unsupported(call->name, "a callback with fields")
                   : execute_on_fields(call, plan, info->stream);
    char *in[2] = {0}, *out[2] = {0};
    if (!plan || !find_arrays(&plan->settings.sides[0], &plan->shape.in, call->in.buffers, in) ||
        !find_arrays(&plan->settings.sides[1], &plan->shape.out, plan->in_place ? call->in.buffers : call->to.buffers,
                     out))
        return RH_FAILED;
    if (plan->in_place && in[0] != out[0])
        return rh_unsupported(call->name, "a transform in place whose offsets differ");
    return rh_fft_execute_with(info->callbacks, &plan->plan, call->name, info->stream, &plan->shape, plan->is_inverse,
                               in, out);
}
